use crate::search::memory::prefetch;
use crate::search::*;

/// Breadth-first search: expands the states in the order in which they were reached, and uses no heuristic. If the
/// domain [ranks](Domain::rank_count) its states, it keeps a byte for each rank in place of a tree.
///
/// - **Guarantee:** optimal if every move costs 1.
/// - **Ties** within a layer go to the state that was reached first.
/// - **Departures:** none. It stops when the goal is generated.
/// - **Source:** Moore 1959.
///
/// ```
/// # use slidelab::{search::*, strategies::*};
/// let graph = Graph::new(&[(0, 1, 1), (0, 2, 1), (1, 3, 1), (2, 4, 1), (3, 4, 1)]).unwrap();
/// let problem = Problem::new(&graph, &0, &4, &Zero);
/// let answer = problem.solve(&Bfs::new(), Limits::default())?;
/// assert_eq!((answer.cost, answer.is_optimal()), (Some(2), true));
/// # Ok::<(), SolveError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Bfs;

impl Bfs {
    /// The search, which has no parameters.
    pub fn new() -> Bfs {
        Bfs
    }
}

impl Strategy for Bfs {
    fn search<D: Domain, H: Heuristic<D>>(
        &self,
        problem: &Problem<D, H>,
        run: &mut Run,
    ) -> Result<End, Stop> {
        match problem.domain.rank_count() {
            Some(count) if !run.is_traced() => by_ranks(&problem.blind(), count, run)?,
            _ => by_tree(&problem.blind(), run)?,
        }
        Ok(End::Finished)
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::Optimal
    }

    fn needs(&self) -> Needs {
        Needs::default().unit_costs().no_heuristic()
    }
}

/// A tree numbers its nodes in the order in which they were reached, so it is its own queue.
#[inline(never)]
fn by_tree<D: Domain>(problem: &Problem<D, Zero>, run: &mut Run) -> Result<(), Stop> {
    let mut tree = Tree::new(problem, run)?;
    let mut children = Vec::new();
    if problem.offer_if_solved(run) {
        return Ok(());
    }
    let mut layer = 0..1;
    let mut depth = 0;
    while !layer.is_empty() {
        depth += 1;
        run.prove(depth);
        for node in layer.clone() {
            tree.expand(NodeId::at(node), &mut children, run)?;
            for child in &children {
                if let Reached::New(node) = tree.reach(child, run)?
                    && child.state == *problem.goal
                {
                    problem.offer(tree.path(node), run);
                    return Ok(());
                }
            }
        }
        layer = layer.end..tree.size();
    }
    Ok(())
}

/// A rank's byte is this until its state is reached, and then the move that reached it, plus 1.
const UNSEEN: u8 = 0;
/// Children are ranked for this many parents before any is looked up, so that no look-up waits for a rank.
const BATCH: usize = 64;

#[inline(never)]
fn by_ranks<D: Domain>(problem: &Problem<D, Zero>, count: usize, run: &mut Run) -> Result<(), Stop> {
    let Problem { domain, start, goal, .. } = *problem;
    run.reserve(count)?;
    run.generate(1);
    let mut last_moves = vec![UNSEEN; count];
    last_moves[domain.rank(start)] = u8::MAX;
    let root = (domain.key(start), None);
    let mut layer = vec![root.clone()];
    let mut next = Vec::new();
    // Only so many entries of the newest layer are states. The rest is room.
    let mut size = 1;
    let mut children = Vec::new();
    let goal_rank = domain.rank(goal);
    let mut depth = 0;
    let mut is_solved = start == goal;
    while size > 0 && !is_solved {
        depth += 1;
        run.prove(depth);
        for parents in layer[..std::mem::take(&mut size)].chunks(BATCH) {
            for (key, back) in parents {
                if is_solved {
                    break;
                }
                run.expand()?;
                let state = domain.state(key);
                for action in domain.moves(&state).filter(|&action| Some(action) != *back) {
                    run.generate(1);
                    let child = domain.successor(&state, action).0;
                    let rank = domain.rank(&child);
                    is_solved |= rank == goal_rank;
                    prefetch(last_moves.as_ptr().wrapping_add(rank));
                    children.push((domain.key(&child), action, rank));
                }
            }
            while next.len() < size + children.len() {
                run.push(&mut next, root.clone())?;
            }
            for (key, action, rank) in children.drain(..) {
                // Whether a child is new is a toss-up, so there is no branch on it.
                let known = last_moves[rank];
                last_moves[rank] = std::hint::select_unpredictable(known == UNSEEN, action.0 + 1, known);
                next[size] = (key, Some(domain.reverse(action)));
                size += usize::from(known == UNSEEN);
            }
        }
        std::mem::swap(&mut layer, &mut next);
    }
    if is_solved {
        let last_move = |state: &D::State| last_moves.get(domain.rank(state))?.checked_sub(1).map(Move);
        problem.offer(trace_back(domain, [start, goal], count, &last_move)?, run);
    }
    Ok(())
}
