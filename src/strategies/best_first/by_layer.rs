//! A\* for [unit costs](Domain::has_unit_costs) and a consistent heuristic.
//!
//! It makes the same expansions in the same order as the common loop with its default ties. That order is a depth-first
//! search of the nodes of least f, from each open one in turn. Two things follow.
//!
//! - A child of higher f need not be looked up until the turn of its f and g comes. For most that is never.
//! - The next expansions can be guessed, as few of them turn out to be duplicates. So their look-ups overlap.

use std::collections::BTreeMap;

use crate::search::*;

/// The look-ups that are under way at a time.
const AHEAD: usize = 32;

pub(super) enum Finding {
    Path(Vec<Move>),
    NoPath,
    /// A move lowered f, so the heuristic is not what it claims to be.
    Inconsistency,
}

/// An open node, which may be a duplicate.
struct Waiting<K> {
    key: K,
    stored: Stored,
    action: Move,
}

/// A node of the least f.
struct Node<D: Domain, H: Heuristic<D>> {
    state: D::State,
    memo: H::Memo,
    g: Cost,
    action: Move,
}

/// An expansion that counts only if its node proves to be new.
struct Guess<K> {
    key: K,
    g: Cost,
    action: Move,
    children: u16,
    /// How many of the children have a higher f.
    postponed: u16,
}

/// The open nodes by f, and then by g.
type Open<K> = BTreeMap<Cost, Vec<Arena<Waiting<K>>>>;

struct Search<'p, D: Domain, H: Heuristic<D>> {
    problem: Problem<'p, D, H>,
    /// The last move to each node whose turn has come.
    reached: StateMap<D::Key, Move>,
    open: Open<D::Key>,
    stack: Vec<Node<D, H>>,
    guesses: Vec<Guess<D::Key>>,
    /// The children of higher f of all the guesses, each with that f.
    postponed: Vec<(Cost, Waiting<D::Key>)>,
}

#[inline(never)]
pub(super) fn find_path<D: Domain, H: Heuristic<D>>(
    problem: &Problem<D, H>,
    run: &mut Run,
) -> Result<Finding, Stop> {
    let Problem { domain, heuristic, .. } = *problem;
    let mut search = Search {
        problem: *problem,
        reached: StateMap::new(domain.key_heap_bytes()),
        open: Open::new(),
        stack: Vec::new(),
        guesses: Vec::new(),
        postponed: Vec::new(),
    };
    run.counter("reopened");
    run.generate(1);
    let memo = problem.evaluate(problem.start);
    let start = Waiting { key: domain.key(problem.start), stored: heuristic.store(&memo), action: Move(0) };
    push(&mut search.open, (heuristic.value(&memo), 0), start, run)?;

    while let Some((f, mut by_g)) = search.open.pop_first() {
        while let Some(mut roots) = by_g.pop() {
            let count = keep_new(&mut roots, &mut search.reached, run)?;
            if let Some(finding) = search.search_below((f, by_g.len() as Cost), &roots, count, run)? {
                let open = search.open.values().flatten().chain(&by_g).chain([&roots]);
                run.release(search.reached.bytes() + open.map(Arena::bytes).sum::<usize>());
                return Ok(finding);
            }
            run.release(roots.bytes());
        }
    }
    run.prove(Cost::MAX);
    Ok(Finding::NoPath)
}

#[inline(always)]
fn push<K>(open: &mut Open<K>, (f, g): (Cost, Cost), node: Waiting<K>, run: &mut Run) -> Result<(), Stop> {
    let by_g = open.entry(f).or_default();
    if by_g.len() <= g as usize {
        by_g.resize_with(g as usize + 1, || Arena::new(0));
    }
    by_g[g as usize].push(node, run)
}

/// Moves the nodes whose states are new to the front, and counts them. The oldest of several copies stays.
fn keep_new<K: Clone + std::hash::Hash + Eq>(
    nodes: &mut Arena<Waiting<K>>,
    reached: &mut StateMap<K, Move>,
    run: &mut Run,
) -> Result<usize, Stop> {
    let mut count = 0;
    for number in 0..nodes.len() {
        if number + AHEAD < nodes.len() {
            reached.prefetch(&nodes[number + AHEAD].key);
        }
        let Waiting { ref key, stored, action } = nodes[number];
        let key = key.clone();
        if reached.add(key.clone(), action, run)?.is_none() {
            nodes[count] = Waiting { key, stored, action };
            count += 1;
        }
        run.work(1)?;
    }
    Ok(count)
}

impl<D: Domain, H: Heuristic<D>> Search<'_, D, H> {
    /// Expands the first `count` roots, the newest first, each with its descendants of the same f.
    fn search_below(
        &mut self,
        (f, root_g): (Cost, Cost),
        roots: &Arena<Waiting<D::Key>>,
        count: usize,
        run: &mut Run,
    ) -> Result<Option<Finding>, Stop> {
        let Problem { domain, heuristic, .. } = self.problem;
        let mut roots = (0..count).rev().map(|number| {
            let Waiting { ref key, stored, action } = roots[number];
            let state = domain.state(key);
            Node { memo: heuristic.restore(&state, stored), state, g: root_g, action }
        });
        loop {
            while self.guesses.len() < AHEAD
                && let Some(node) = self.stack.pop().or_else(|| roots.next())
            {
                if !self.guess(node, f) {
                    return Ok(Some(Finding::Inconsistency));
                }
            }
            if self.guesses.is_empty() {
                return Ok(None);
            }
            self.reached
                .prefetch_all(self.guesses.iter().filter(|guess| guess.g > root_g).map(|guess| &guess.key));
            run.prove(f);
            if self.confirm_guesses(root_g, run)? {
                return Ok(Some(Finding::Path(self.path_to_goal()?)));
            }
        }
    }

    /// Expands a node on trial, and says whether all its children have at least its f.
    #[inline(always)]
    fn guess(&mut self, node: Node<D, H>, f: Cost) -> bool {
        let Problem { domain, heuristic, .. } = self.problem;
        let key = domain.key(&node.state);
        let mut guess = Guess { key, g: node.g, action: node.action, children: 0, postponed: 0 };
        let back = (node.g > 0).then(|| domain.reverse(node.action));
        let g = node.g + 1;
        for action in domain.moves(&node.state).filter(|&action| Some(action) != back) {
            let (state, change) = domain.successor(&node.state, action);
            let memo = heuristic.update(&node.memo, &state, change);
            let child_f = g.saturating_add(heuristic.value(&memo));
            guess.children += 1;
            if child_f > f {
                let child = Waiting { key: domain.key(&state), stored: heuristic.store(&memo), action };
                self.postponed.push((child_f, child));
                guess.postponed += 1;
            } else if child_f == f {
                self.stack.push(Node { state, memo, g, action });
            } else {
                return false;
            }
        }
        self.guesses.push(guess);
        true
    }

    /// Carries out the guesses, but for duplicates and their descendants. It says whether it came to the goal.
    #[inline(always)]
    fn confirm_guesses(&mut self, root_g: Cost, run: &mut Run) -> Result<bool, Stop> {
        let goal = self.problem.domain.key(self.problem.goal);
        let mut postponed = self.postponed.drain(..);
        // The descendants of a node are the deeper nodes that follow it.
        let mut duplicate_g = Cost::MAX;
        for guess in self.guesses.drain(..) {
            let children = postponed.by_ref().take(guess.postponed.into());
            let is_goal = guess.key == goal;
            if guess.g > duplicate_g
                || guess.g > root_g && self.reached.add(guess.key, guess.action, run)?.is_some()
            {
                duplicate_g = duplicate_g.min(guess.g);
                children.for_each(drop);
                continue;
            }
            duplicate_g = Cost::MAX;
            if is_goal {
                return Ok(true);
            }
            run.expand()?;
            run.generate(guess.children.into());
            for (f, child) in children {
                push(&mut self.open, (f, guess.g + 1), child, run)?;
            }
        }
        while self.stack.pop_if(|node| node.g > duplicate_g).is_some() {}
        Ok(false)
    }

    #[cold]
    fn path_to_goal(&self) -> Result<Vec<Move>, Stop> {
        let Problem { domain, start, goal, .. } = self.problem;
        let last_move = |state: &D::State| self.reached.get(&domain.key(state)).copied();
        trace_back(domain, [start, goal], self.reached.len(), &last_move)
    }
}
