// Turns the cells that a person picks into a move. It is handed the legal moves, each with its paths.

const startsWith = (path, cells) => cells.every((cell, index) => path[index] === cell);
const distinct = (ways) => [...new Set(ways.map((way) => way.move))];

export class Picking {
  constructor(moves) {
    this.ways = moves.flatMap(({ move, paths, takes }) =>
      paths.map((path, index) => ({ move, path, takes: takes?.[index] ?? [] }))
    );
    this.cells = [];
  }

  get open() {
    return this.ways.filter((way) => startsWith(way.path, this.cells));
  }

  /** The cells that can be picked next. */
  get next() {
    return [...new Set(this.open.map((way) => way.path[this.cells.length]))].filter((cell) => cell !== undefined);
  }

  get movesPieces() {
    return this.ways.some((way) => way.path.length > 1);
  }

  /** Gives `moves` once a path is whole, `refused` with the cells tried if it leads nowhere, or else nothing. */
  pick(cell) {
    const before = this.cells;
    const whole = () => this.open.filter((way) => way.path.length === this.cells.length);
    if (this.next.includes(cell)) {
      this.cells = [...before, cell];
      return this.next.length ? {} : { moves: distinct(whole()) };
    }
    if (cell === before.at(-1) && whole().length) return { moves: distinct(whole()) };
    const ending = before.length && cell !== before.at(-1) ? this.open.filter((way) => way.path.at(-1) === cell) : [];
    if (distinct(ending).length === 1) return { moves: distinct(ending), skipped: true };
    if (ending.length || (before.length > 1 && cell === before.at(-1))) return { unclear: true };
    this.cells = [];
    if (cell === before.at(-1)) return {};
    return before.length && this.next.includes(cell) ? this.pick(cell) : { refused: [...before, cell] };
  }
}
