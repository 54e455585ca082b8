//! What the report makes of each run, board and configuration, as CSV for programs that show the same figures.

use super::attempt::{self, Ending};
use super::statistics::mean;
use super::study::Study;
use super::text;
use crate::experiment::Measure;

const CONFIGURATIONS: &str = "configuration label promise";
const RUNS: &str = "configuration board repeat solved compared total_seconds";
const BOARDS: &str = "set board best";
const SUMMARY: &str = "set label runs boards solved optimal compared cost excess expanded seconds";

fn cell(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn sheet(columns: &str, rows: impl Iterator<Item = Vec<String>>) -> csv::Result<Vec<u8>> {
    text::csv([columns.split(' ').map(String::from).collect()].into_iter().chain(rows))
}

impl Study {
    /// The configurations, the runs, the boards and the summary. A set goes by its place in the manifest.
    pub fn sheets(&self) -> csv::Result<[Vec<u8>; 4]> {
        let commons: Vec<_> = self.sets.iter().map(|results| self.compared(results)).collect();
        let entrants = || self.sets.iter().flat_map(|results| &results.entrants);
        let seeds = || entrants().flat_map(|entrant| entrant.seeds().iter().map(move |seed| (entrant, seed)));

        let configurations = seeds().map(|(entrant, seed)| {
            let own = &seed.configuration;
            vec![own.id.clone(), entrant.label.clone(), cell(attempt::promise(own))]
        });
        let runs = seeds().flat_map(|(entrant, seed)| {
            let (own, common) = (&seed.configuration, &commons[seed.configuration.set]);
            let promise = attempt::promise(own);
            seed.runs.rows.iter().map(move |row| {
                let is_solved = Ending::of(row, promise) == Ending::Solved;
                let is_compared = common.covers(entrant, row.board as usize - 1);
                let cells: [&dyn ToString; 6] =
                    [&own.id, &row.board, &row.repeat, &is_solved, &is_compared, &row.seconds];
                cells.map(ToString::to_string).into()
            })
        });
        let boards = self.sets.iter().enumerate().flat_map(|(set, results)| {
            let instances = (1_u32..).zip(&results.instances);
            instances.map(move |(board, known)| vec![set.to_string(), board.to_string(), cell(known.best)])
        });
        let summary = entrants().filter(|entrant| entrant.was_run()).map(|entrant| {
            let set = entrant.configuration.set;
            let compared = if commons[set].includes(entrant) { &commons[set].instances[..] } else { &[] };
            let counts = [
                entrant.seeds().iter().map(|seed| seed.runs.rows.len()).sum(),
                entrant.attempts.len(),
                entrant.count(Ending::Solved),
                entrant.attempts.iter().flatten().filter(|attempt| attempt.optimal).count(),
                compared.len(),
            ];
            let means = [
                entrant.mean(Measure::Length, compared),
                mean(&self.sets[set].excesses(entrant, compared)),
                entrant.mean(Measure::Nodes, compared),
                entrant.mean(Measure::Time, compared),
            ];
            let names = [set.to_string(), entrant.label.clone()];
            names.into_iter().chain(counts.map(|count| count.to_string())).chain(means.map(cell)).collect()
        });
        Ok([
            sheet(CONFIGURATIONS, configurations)?,
            sheet(RUNS, runs)?,
            sheet(BOARDS, boards)?,
            sheet(SUMMARY, summary)?,
        ])
    }
}
