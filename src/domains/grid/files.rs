//! Finds the map that an instance names, and reads each once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;

use super::map::Map;
use super::patches::Changing;
use super::{random, terrain};
use crate::catalog::PuzzleOptions;
use crate::formats::{quoted, read_text};

/// The maps of one file of instances.
pub(super) struct MapFiles<'t> {
    file: &'t str,
    text: &'t str,
    /// Which digit of a matrix is a free cell.
    free: char,
    /// Where maps are looked for, in order.
    folders: Vec<PathBuf>,
    maps: HashMap<String, Result<Arc<Map>, String>>,
    changing: Option<(String, Changing)>,
}

impl<'t> MapFiles<'t> {
    pub fn new(
        file: &'t str,
        text: &'t str,
        free: char,
        options: &PuzzleOptions,
    ) -> Result<MapFiles<'t>, String> {
        let given = options.path("maps");
        if let Some(folder) = given.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(format!("{}: there is no such folder of maps", folder.display()));
        }
        let beside = Path::new(file).parent().map(Path::to_owned).unwrap_or_default();
        let named = options.path("map").and_then(|map| map.parent().map(Path::to_owned));
        let folders = given.into_iter().chain(named).chain([beside]).collect();
        Ok(MapFiles { file, text, free, folders, maps: HashMap::new(), changing: None })
    }

    /// The map of this name, scaled to a width and a height. With no name it is the one that is called like the file.
    pub fn get(&mut self, name: &str, size: Option<(f64, f64)>) -> Result<Arc<Map>, String> {
        if name.is_empty() {
            let stem = Path::new(self.file.trim_end_matches(".gz"))
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy();
            let name = format!("{}.map", stem.trim_end_matches(".map"));
            self.find(&name).map_err(|_| "the line names no map; write `MAP x y x y`, or give --map FILE")?;
            return self.get(&name, size);
        }
        if !self.maps.contains_key(name) {
            let map = self.load(name).map(Arc::new);
            self.maps.insert(name.to_owned(), map);
        }
        let map = self.maps[name].clone()?;
        match size.filter(|&size| size != (map.width as f64, map.height as f64)) {
            None => Ok(map),
            Some((width, height)) if (height, width) == (map.width as f64, map.height as f64) => {
                Err(format!(
                    "{name} is {} wide and {} high, but this line has the two exchanged; correct it, \
                 or write {name}@{width}x{height} to scale the map",
                    map.width, map.height
                ))
            }
            Some((width, height)) => self.get(&format!("{name}@{width}x{height}"), None),
        }
    }

    /// `MAP@WxH` is a map that is scaled to that width and height, and `SCENARIO@N` one after so many patches.
    fn load(&mut self, name: &str) -> Result<Map, String> {
        if let Some(map) = random::named(name) {
            return map;
        }
        let path = match (self.find(name), name.rsplit_once('@')) {
            (Err(missing), Some((source, form))) => {
                return match (form.parse(), form.split_once('x')) {
                    (Ok(patches), _) => self.changing(source)?.after(patches, name),
                    (_, Some((width, height))) => {
                        let (width, height) = (terrain::side(width)?, terrain::side(height)?);
                        self.get(source, None)?.scaled(name, width, height)
                    }
                    _ => Err(missing),
                };
            }
            (path, _) => path?,
        };
        let read = read_text(&path).and_then(|text| terrain::read(&text, self.free));
        let terrain = read.map_err(|error| error.in_file(path.display()).to_string())?;
        let mut map = Map::new(name, terrain.width, terrain.cells)?;
        map.is_matrix = terrain.is_matrix;
        Ok(map)
    }

    fn changing(&mut self, scenario: &str) -> Result<&mut Changing, String> {
        let changing = match self.changing.take().filter(|(name, _)| name == scenario) {
            Some(known) => known,
            None => {
                let read = |name: &str| read_text(&self.find(name)?).map_err(|error| error.to_string());
                let is_this = super::patches::name_of(self.file) == scenario;
                let text = if is_this { self.text.to_owned() } else { read(scenario)? };
                (scenario.to_owned(), Changing::new(&text, read)?)
            }
        };
        Ok(&mut self.changing.insert(changing).1)
    }

    /// A scenario may say `maps/dao/arena.map`. That is tried first, then `dao/arena.map`, then `arena.map`.
    fn find(&self, name: &str) -> Result<PathBuf, String> {
        let whole = name.replace('\\', "/");
        let tails =
            || [0].into_iter().chain(whole.match_indices('/').map(|(at, _)| at + 1)).map(|at| &whole[at..]);
        let spellings = || tails().flat_map(|tail| [tail.to_owned(), format!("{tail}.gz")]);
        let mut paths = self.folders.iter().flat_map(|folder| spellings().map(move |tail| folder.join(tail)));
        paths.find(|path| path.is_file()).ok_or_else(|| {
            format!(
                "the map {} is missing; put it beside the scenario, or give its folder as --maps",
                quoted(name)
            )
        })
    }
}
