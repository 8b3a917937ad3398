// The cards that a review has fetched ahead, and which of them is next.

// With nothing else to do, a card in its steps may come this much early, as in Anki.
const LEARN_AHEAD = 20 * 60 * 1000;

const timed = (card) => ({ ...card, readyAt: card.wait === null ? null : Date.now() + card.wait * 1000 });

export class Queue {
  cards = [];
  skipped = new Set();
  counts = { new: 0, learning: 0, reviews: 0 };

  /** Takes the server's queue. It doesn't know of `pending` yet, so for those cards ours stands. */
  merge({ queue, counts }, pending) {
    const busy = new Set(pending.map((item) => item.card));
    const held = new Map(this.cards.map((card) => [card.id, card]));
    const fresh = queue.filter(({ id }) => !busy.has(id)).map((card) => (card.options ? timed(card) : held.get(card.id)));
    this.cards = [...this.cards.filter(({ id }) => busy.has(id)), ...fresh.filter(Boolean)];
    this.counts = { ...counts };
    for (const { change = {} } of pending) this.count(change);
  }

  count(change) {
    for (const [pile, by] of Object.entries(change)) this.counts[pile] = Math.max(0, this.counts[pile] + by);
  }

  held() {
    return this.cards.filter((card) => card.options).map((card) => [card.id, card.version]);
  }

  find(id) {
    return this.cards.find((card) => card.id === id);
  }

  /** Takes a card out. With a `wait` in seconds it comes back then; the server's reply fills in its intervals. */
  settle(card, wait) {
    this.cards = this.cards.filter(({ id }) => id !== card.id);
    const change = { [card.pile]: -1 };
    if (wait !== null) {
      this.cards.push(timed({ ...card, wait, version: card.version + 1, pile: "learning", options: null }));
      change.learning = (change.learning ?? 0) + 1;
    }
    this.count(change);
    return change;
  }

  restore(card, change) {
    this.cards = [card, ...this.cards.filter(({ id }) => id !== card.id)];
    this.skipped.delete(card.id);
    const back = Object.fromEntries(Object.entries(change).map(([pile, by]) => [pile, -by]));
    this.count(back);
    return back;
  }

  get learning() {
    return this.cards.filter((card) => card.readyAt !== null).sort((a, b) => a.readyAt - b.readyAt);
  }

  /** When a card that is not ready yet can first be shown. */
  get resumesAt() {
    return this.learning.length ? this.learning[0].readyAt - LEARN_AHEAD : null;
  }

  /** The cards that can be shown now, the next first. */
  order() {
    const readyBy = (time) => this.learning.filter((card) => card.readyAt <= time);
    return [...readyBy(Date.now()), ...this.cards.filter((card) => card.readyAt === null), ...readyBy(Date.now() + LEARN_AHEAD)];
  }

  next() {
    const order = this.order();
    if (order.every(({ id }) => this.skipped.has(id))) this.skipped.clear();
    return order.find(({ id }) => !this.skipped.has(id));
  }
}
