//! Random maps. The name of one, such as `random-64-25-7`, says how to make it again, so it needs no file.

use hashbrown::HashMap;

use super::Point;
use super::map::{LONGEST_SIDE, Map, Terrain};
use crate::search::Random;

/// With more walls than this in a hundred cells, a map is only small pockets.
pub(super) const MOST_WALLS: usize = 60;

/// A square map in which each cell is a wall with a chance of `walls` in a hundred.
pub(super) fn map(side: usize, walls: usize, seed: u64) -> Result<Map, String> {
    let mut random = Random::new(seed);
    let terrain =
        (0..side * side).map(|_| if random.below(100) < walls { Terrain::Wall } else { Terrain::Land });
    Map::new(&format!("random-{side}-{walls}-{seed}"), side, terrain.collect())
}

/// The map of this name, if it is that of a random one.
pub(super) fn named(name: &str) -> Option<Result<Map, String>> {
    let ["random", side, walls, seed] = name.split('-').collect::<Vec<_>>()[..] else { return None };
    let side = side.parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side))?;
    Some(map(side, walls.parse().ok()?, seed.parse().ok()?))
}

/// The points of the largest region, or of the first among equals.
pub(super) fn largest_region(map: &Map) -> Vec<Point> {
    let mut regions: HashMap<Option<u32>, Vec<Point>> = HashMap::new();
    for point in map.points().filter(|&point| map.terrain(point) != Terrain::Wall) {
        regions.entry(map.region(point)).or_default().push(point);
    }
    let largest =
        regions.into_iter().max_by_key(|(number, points)| (points.len(), std::cmp::Reverse(*number)));
    largest.map(|(_, points)| points).unwrap_or_default()
}
