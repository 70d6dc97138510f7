// A game with its variations. A node is a move, and its first child is the main line.

const NOTES = { mark: "", glyphs: [], lead: "", comment: "" };

export class Tree {
  /** `sheet` is as the API reads and writes it: a game, a position, tags, a comment, and moves with variations. */
  constructor({ game, position, tags = {}, comment = "", moves = [], first_number: firstNumber = 1 }) {
    this.game = game;
    /** @type {Record<string, string>} */
    this.tags = tags;
    this.firstNumber = firstNumber;
    this.root = { ...NOTES, position, comment, children: [], ply: 0, frame: null };
    this.graft(this.root, moves);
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

  /** The node for this move, which is made if it is new. */
  add(parent, move, position) {
    return parent.children.find((child) => child.move === move) ?? this.append(parent, { move, position });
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
    const { game, tags, root, firstNumber } = this;
    const moves = root.children.length ? written(root.children[0]) : [];
    return { game, tags, moves, position: root.position, comment: root.comment, first_number: firstNumber };
  }
}
