// A game with its variations. A node is a move, and its first child is the main line.

const NOTES = { mark: "", glyphs: [], lead: "", comment: "" };

export class Tree {
  /** `sheet` is as the API reads and writes it: a game, a position, tags, a comment, and moves with variations. */
  constructor({ game, position, tags = {}, comment = "", moves = [], first_number: firstNumber = 1, doubt = null }) {
    this.doubt = doubt;
    this.game = game;
    /** @type {Record<string, string>} */
    this.tags = tags;
    this.firstNumber = firstNumber;
    this.root = { ...NOTES, position, comment, children: [], ply: 0, frame: null };
    this.graft(this.root, moves);
    const [first] = this.root.children;
    if (first) [this.root.comment, first.lead] = [`${comment} ${first.lead}`.trim(), ""];
  }

  /** The colour that a result names first: "W" or "B". */
  opener(game) {
    return this.tags.GameType?.match(/^\d+ *, *([WB])/i)?.[1].toUpperCase() ?? (game.seats[0].top ? "B" : "W");
  }

  /** Such as "12." or "12…", for the move that is made after so many plies. */
  number(game, ply) {
    const counted = ply + Number(this.root.position[0] !== this.opener(game));
    return `${this.firstNumber + Math.floor(counted / 2)}${counted % 2 ? "…" : "."}`;
  }

  graft(parent, line) {
    for (const { variations = [], ...move } of line) {
      const node = this.append(parent, move);
      for (const variation of variations) this.graft(parent, variation);
      parent = node;
    }
  }

  append(parent, move) {
    const node = { ...NOTES, ...move, parent, children: [], ply: parent.ply + 1 };
    parent.children.push(node);
    return node;
  }

  /** The node for a move as a sheet has it, which is made if it is new. Any notes that it has replace the node's. */
  add(parent, { move, position, variations = [], ...notes }) {
    const node = parent.children.find((child) => child.move === move) ?? this.append(parent, { move, position });
    for (const variation of variations) variation.reduce((last, next) => this.add(last, next), parent);
    return Object.assign(node, Object.fromEntries(Object.entries(notes).filter(([, note]) => note.length)));
  }

  remove(node) {
    node.parent.children = node.parent.children.filter((child) => child !== node);
  }

  /** Makes the way to this node the main line. */
  promote(node) {
    for (; node.parent; node = node.parent) {
      node.parent.children = [
        node,
        ...node.parent.children.filter((child) => child !== node),
      ];
    }
  }

  /** The nodes that follow `node` along its main line. */
  lineFrom(node) {
    const line = [];
    while ((node = node.children[0])) line.push(node);
    return line;
  }

  /** Which child leads to this node at each ply. */
  pathTo(node) {
    const path = [];
    for (; node.parent; node = node.parent) path.unshift(node.parent.children.indexOf(node));
    return path;
  }

  nodeAt(path) {
    return path.reduce((node, index) => node.children[index] ?? node, this.root);
  }

  sheet(withPositions) {
    const written = (first) =>
      [first, ...this.lineFrom(first)].map((node) => ({
        move: node.move,
        mark: node.mark,
        glyphs: node.glyphs,
        lead: node.lead,
        comment: node.comment,
        ...(withPositions && { position: node.position }),
        variations: node === node.parent.children[0] ? node.parent.children.slice(1).map(written) : [],
      }));
    const { game, tags, root, firstNumber, doubt } = this;
    const moves = root.children.length ? written(root.children[0]) : [];
    return { game, tags, moves, position: root.position, comment: root.comment, first_number: firstNumber, doubt };
  }
}
