//! Which of a file's labelled goals serves which board.

use super::BoardEntry;
use super::scan::{Content, Item};
use crate::formats::ReadError;
use crate::puzzle::Goal;

/// The boards among `found`, which has each with the place of its first item. A goal serves the boards above it that
/// have none or, if the file starts with a goal, the boards below.
pub(super) fn assign(found: Vec<(usize, BoardEntry)>, items: &[Item]) -> Result<Vec<BoardEntry>, ReadError> {
    let (goals, boards): (Vec<_>, Vec<_>) = found.into_iter().partition(|&(at, _)| items[at].is_goal);
    let mut goals: Vec<_> = goals.into_iter().map(|(at, entry)| (at, Goal::Board(entry.board))).collect();
    for (at, item) in items.iter().enumerate() {
        if let Content::Goal(goal) = &item.content {
            goals.push((at, goal.clone()));
        }
    }
    goals.sort_by_key(|&(at, _)| at);
    let goals_lead = goals.first().zip(boards.first()).is_some_and(|(goal, board)| goal.0 < board.0);
    let with_goal = |(at, entry): (usize, BoardEntry)| {
        let next = goals.partition_point(|&(place, _)| place < at);
        let goal = goals.get(next - usize::from(goals_lead)).map(|(place, goal)| match goal {
            Goal::Board(board) => Ok(board.clone()),
            named => {
                named.board(entry.board.shape()).map_err(|error| ReadError::at(items[*place].line, error))
            }
        });
        Ok(BoardEntry { goal: goal.transpose()?, ..entry })
    };
    boards.into_iter().map(with_goal).collect()
}
