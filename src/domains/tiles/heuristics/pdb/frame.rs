//! The standard orientation in which tables are built.
//!
//! A table knows cells, not tile numbers, so it serves any target whose blank can be brought to the table's by
//! flipping and turning the board. On 4x4 that leaves three cases: a corner, an edge and the centre.

use crate::domains::tiles::Shape;

/// The frame's cell for each cell of a board.
pub(super) type Orientation = Vec<u8>;

/// A board's shape, stood on its short side.
pub(super) fn frame_of(shape: Shape) -> Shape {
    let (short, long) = (shape.rows().min(shape.columns()), shape.rows().max(shape.columns()));
    Shape::new(long, short).unwrap_or(shape)
}

/// The ways to lay a board on its frame that bring `blank` to the lowest cell possible. There is at least one.
pub(super) fn orientations(shape: Shape, blank: usize) -> Vec<Orientation> {
    let frame = frame_of(shape);
    let place = |way: usize, cell: usize| {
        let (row, column) = shape.position(cell);
        let (row, column) = if way & 4 == 0 { (row, column) } else { (column, row) };
        let row = if way & 1 == 0 { row } else { frame.rows() - 1 - row };
        let column = if way & 2 == 0 { column } else { frame.columns() - 1 - column };
        (row * frame.columns() + column) as u8
    };
    let fits = |way: &usize| frame.rows() == if way & 4 == 0 { shape.rows() } else { shape.columns() };
    let lowest = (0..8).filter(fits).map(|way| place(way, blank)).min();
    let best = (0..8).filter(fits).filter(|&way| Some(place(way, blank)) == lowest);
    best.map(|way| (0..shape.cells()).map(|cell| place(way, cell)).collect()).collect()
}

/// The cell of the frame at which tables keep this blank.
pub(super) fn standard_blank(shape: Shape, blank: usize) -> usize {
    orientations(shape, blank)[0][blank].into()
}

/// The two ways in which boards are laid on the frame, to be looked up towards a target with this blank.
///
/// They differ just if the goal's do, so that a backward search has as many look-ups as a forward one. Where the target
/// has no mirror image of its own, the second is mirrored as the goal's is, and so brings the blank to another cell.
pub(super) fn look_ups(shape: Shape, goal_blank: usize, blank: usize) -> [Orientation; 2] {
    let first_and_last = |all: Vec<Orientation>| [all[0].clone(), all[all.len() - 1].clone()];
    let [goal, mirrored_goal] = first_and_last(orientations(shape, goal_blank));
    let [first, last] = first_and_last(orientations(shape, blank));
    if goal != mirrored_goal && first != last {
        return [first, last];
    }
    let mut mirror = vec![0; shape.cells()];
    for (&cell, &image) in goal.iter().zip(&mirrored_goal) {
        mirror[usize::from(cell)] = image;
    }
    let second = first.iter().map(|&cell| mirror[usize::from(cell)]).collect();
    [first, second]
}
