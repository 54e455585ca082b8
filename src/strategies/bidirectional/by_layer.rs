//! BAE* for unit costs and consistent heuristics, a layer of equal b at a time.
//!
//! It expands the same nodes in the same order as the common loop with its default settings. Within a layer, each
//! side's order is a depth-first search from each open node in turn. So its next expansions can be guessed, and their
//! look-ups overlap. The sides share one map, in which a single look-up finds both a duplicate and a meeting.

use std::ops::Range;

use super::stopping::may_stop;
use crate::search::*;

/// The expansions that a side guesses at a time.
const AHEAD: usize = 32;
/// An open node is fetched from memory this many places before its turn.
const ROOTS_AHEAD: usize = 6;
/// The g of a state that a side has not reached.
const UNREACHED: u8 = u8::MAX;

/// What is known of a state.
#[derive(Clone, Copy)]
struct Entry {
    g: Both<u8>,
    last_move: Both<Move>,
    /// What restores the memo of each side's heuristic.
    stored: Both<Stored>,
}

type Reached<D> = StateMap<<D as Domain>::Key, Entry>;

/// A node of the current layer.
struct Node<D: Domain, H: Heuristic<D>> {
    state: D::State,
    /// For h and for h'.
    memos: [H::Memo; 2],
    g: Cost,
    action: Move,
    /// Its place among the guessed children, unless it is known to be open.
    origin: Option<usize>,
}

/// An expansion that counts only if its node has been opened by then.
struct Guess {
    origin: Option<usize>,
    f: Cost,
    children: Range<usize>,
}

struct GuessedChild<K> {
    key: K,
    label: Label,
    action: Move,
    stored: Both<Stored>,
    is_opened: bool,
}

/// The search of one side.
struct Half<'p, D: Domain, H: Heuristic<D>> {
    side: Side,
    problems: Both<Problem<'p, D, H>>,
    /// The open nodes of later layers, and those that this one began with.
    open: OpenList,
    by_b: Order,
    b: Cost,
    stack: Vec<Node<D, H>>,
    /// The next is the last.
    guesses: Vec<Guess>,
    children: Vec<GuessedChild<D::Key>>,
    expanded: u64,
}

enum Next {
    Node,
    NoNode,
    /// A move lowered b, so the heuristic is not what it claims to be; or g has outgrown its byte.
    Unfit,
}

/// A label's `extra` is h'.
#[inline(always)]
fn b_of(label: Label) -> Cost {
    label.f().saturating_add(label.g).saturating_sub(label.extra)
}

/// Searches until U is proven optimal and says so, or else leaves the problem to the common loop.
#[inline(never)]
pub(super) fn search<D: Domain, H: Heuristic<D>>(
    problem: &Problem<D, H>,
    run: &mut Run,
) -> Result<bool, Stop> {
    for side in Side::BOTH {
        side.expansions(run);
    }
    let problems = Both { forward: *problem, backward: problem.reversed()? };
    run.counter("reopened");
    let mut reached = StateMap::new(problem.domain.key_heap_bytes());
    let mut halves = Both::from_fn(|side| Half::new(side, problems));
    for side in Side::BOTH {
        halves[side].open_root(&mut reached, run)?;
    }
    problem.offer_if_solved(run);
    let is_finished = take_turns(&mut halves, &mut reached, run);
    for side in Side::BOTH {
        *side.expansions(run) += halves[side].expanded as f64;
    }
    run.release(reached.bytes());
    is_finished
}

fn take_turns<D: Domain, H: Heuristic<D>>(
    halves: &mut Both<Half<D, H>>,
    reached: &mut Reached<D>,
    run: &mut Run,
) -> Result<bool, Stop> {
    let mut side = Side::Forward;
    // The last sum of keys that did not suffice, with U as it was then.
    let mut too_little = None;
    loop {
        let sum = match (halves.forward.next(reached, run), halves.backward.next(reached, run)) {
            (Next::Unfit, _) | (_, Next::Unfit) => return Ok(false),
            (Next::Node, Next::Node) => f64::from(halves.forward.b) + f64::from(halves.backward.b),
            _ => f64::INFINITY,
        };
        if too_little != Some((sum, run.best_cost())) {
            if may_stop(1.0, sum / 2.0, run) {
                return Ok(true);
            }
            too_little = Some((sum, run.best_cost()));
        }
        halves[side].confirm_guess(reached, run)?;
        side = side.opposite();
    }
}

impl<'p, D: Domain, H: Heuristic<D>> Half<'p, D, H> {
    fn new(side: Side, problems: Both<Problem<'p, D, H>>) -> Self {
        let mut open = OpenList::default();
        let by_b = open.order_by(|label| Rank::deepest(b_of(label), label));
        let (stack, guesses, children) = Default::default();
        Half { side, problems, open, by_b, b: 0, stack, guesses, children, expanded: 0 }
    }

    fn open_root(&mut self, reached: &mut Reached<D>, run: &mut Run) -> Result<(), Stop> {
        let own = &self.problems[self.side];
        let stored = Both::from_fn(|side| {
            self.problems[side].heuristic.store(&self.problems[side].evaluate(own.start))
        });
        let (number, entry) = reached.entry_or(own.domain.key(own.start), Entry::unreached(stored), run)?;
        entry.g[self.side] = 0;
        run.generate(1);
        self.open.push(Label::new(0, own.estimate(own.start)), NodeId::at(number), run)
    }

    /// Brings the guess for this side's true next node to the front.
    #[inline(always)]
    fn next(&mut self, reached: &Reached<D>, run: &mut Run) -> Next {
        let is_wrong = |guess: &mut Guess| guess.origin.is_some_and(|place| !self.children[place].is_opened);
        while self.guesses.pop_if(is_wrong).is_some() {}
        if self.guesses.is_empty() { self.guess_ahead(reached, run) } else { Next::Node }
    }

    #[inline(never)]
    fn guess_ahead(&mut self, reached: &Reached<D>, run: &mut Run) -> Next {
        self.stack.retain_mut(|node| node.origin.take().is_none_or(|place| self.children[place].is_opened));
        self.children.clear();
        if self.stack.is_empty() {
            let Some(best) = self.open.best(self.by_b) else { return Next::NoNode };
            self.b = b_of(best.label);
        }
        while self.guesses.len() < AHEAD
            && let Some(node) = self.stack.pop().or_else(|| self.take_from_open(reached, run))
        {
            if !self.guess(node) {
                return Next::Unfit;
            }
        }
        self.guesses.reverse();
        reached.prefetch_all(self.children.iter().map(|child| &child.key));
        if self.guesses.is_empty() { Next::Unfit } else { Next::Node }
    }

    /// The next of the nodes that the current layer began with.
    #[inline(always)]
    fn take_from_open(&mut self, reached: &Reached<D>, run: &mut Run) -> Option<Node<D, H>> {
        let side = self.side;
        let group = self.open.best(self.by_b).filter(|group| b_of(group.label) == self.b)?;
        let g = group.label.g;
        let is_current = |id: NodeId| Cost::from(reached.entry(id.index()).1.g[side]) == g;
        let (key, entry) = reached.entry(self.open.pop(group, false, is_current, run)?.index());
        if let Some(later) = self.open.upcoming(group, false, ROOTS_AHEAD) {
            memory::prefetch(reached.entry(later.index()));
        }
        let state = self.problems[side].domain.state(key);
        let memos = [side, side.opposite()]
            .map(|side| self.problems[side].heuristic.restore(&state, entry.stored[side]));
        Some(Node { state, memos, g, action: entry.last_move[side], origin: None })
    }

    /// Expands a node on trial, and says whether its children fit this search.
    #[inline(always)]
    fn guess(&mut self, node: Node<D, H>) -> bool {
        let Problem { domain, heuristic: ahead, .. } = self.problems[self.side];
        let behind = self.problems[self.side.opposite()].heuristic;
        let first = self.children.len();
        let back = (node.g > 0).then(|| domain.reverse(node.action));
        let g = node.g + 1;
        for action in domain.moves(&node.state).filter(|&action| Some(action) != back) {
            let (state, change) = domain.successor(&node.state, action);
            let memos =
                [ahead.update(&node.memos[0], &state, change), behind.update(&node.memos[1], &state, change)];
            let label = Label { g, h: ahead.value(&memos[0]), extra: behind.value(&memos[1]) };
            let mut stored = Both::from_fn(|_| ahead.store(&memos[0]));
            stored[self.side.opposite()] = behind.store(&memos[1]);
            let origin = Some(self.children.len());
            self.children.push(GuessedChild {
                key: domain.key(&state),
                label,
                action,
                stored,
                is_opened: false,
            });
            if b_of(label) == self.b {
                self.stack.push(Node { state, memos, g, action, origin });
            } else if b_of(label) < self.b {
                return false;
            }
        }
        let f = node.g.saturating_add(ahead.value(&node.memos[0]));
        self.guesses.push(Guess { origin: node.origin, f, children: first..self.children.len() });
        g < UNREACHED.into()
    }

    /// Carries out the next expansion, unless U has fallen to its f.
    #[inline(always)]
    fn confirm_guess(&mut self, reached: &mut Reached<D>, run: &mut Run) -> Result<(), Stop> {
        let side = self.side;
        let Some(guess) = self.guesses.pop().filter(|guess| guess.f < run.best_cost()) else {
            return run.work(1);
        };
        run.expand()?;
        run.generate(guess.children.len());
        self.expanded += 1;
        for child in &mut self.children[guess.children] {
            let label = child.label;
            if label.f() >= run.best_cost() {
                continue;
            }
            let (number, entry) = reached.entry_or(child.key.clone(), Entry::unreached(child.stored), run)?;
            let known = entry.g;
            if Cost::from(known[side]) <= label.g {
                continue;
            }
            if known[side] != UNREACHED {
                self.open.forget(Label { g: known[side].into(), ..label });
            }
            entry.g[side] = label.g as u8;
            entry.last_move[side] = child.action;
            child.is_opened = true;
            if b_of(label) > self.b {
                self.open.push(label, NodeId::at(number), run)?;
            }
            let rest = known[side.opposite()];
            if rest != UNREACHED && label.g + Cost::from(rest) < run.best_cost() {
                offer_meeting(&self.problems.forward, reached, number, run)?;
            }
        }
        Ok(())
    }
}

impl Entry {
    #[inline(always)]
    fn unreached(stored: Both<Stored>) -> Entry {
        Entry { g: Both::from_fn(|_| UNREACHED), last_move: Both::default(), stored }
    }
}

#[cold]
fn offer_meeting<D: Domain, H: Heuristic<D>>(
    problem: &Problem<D, H>,
    reached: &Reached<D>,
    number: usize,
    run: &mut Run,
) -> Result<(), Stop> {
    let (key, meeting) = reached.entry(number);
    let Problem { domain, start, goal, .. } = *problem;
    let half = |side: Side, root| {
        let last_move = |state: &D::State| {
            let entry = reached.get(&domain.key(state))?;
            (entry.g[side] != UNREACHED).then_some(entry.last_move[side])
        };
        trace_back(domain, [root, &domain.state(key)], reached.len(), &last_move)
    };
    *run.counter("meeting_depth") = meeting.g.forward.into();
    problem.offer(problem.join(half(Side::Forward, start)?, &half(Side::Backward, goal)?), run);
    Ok(())
}
