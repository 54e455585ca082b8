//! `slidelab run`

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::anyhow;
use clap::value_parser;

use super::progress::Progress;
use super::{pick, report};
use crate::cli::{Context, Exit, bad_input};
use crate::experiment::{
    Budget, Ending, Event, Experiment, Heat, Host, Options, Overrides, Plan, Results, Shard, Source,
    Workload, slurm,
};
use crate::formats::{parse_bytes, parse_duration};
use crate::report::text::{self, counted, grouped, printable};
use crate::report::{Purpose, Ranking, Report, Study, tables};

/// Run an experiment, then write its report
///
/// Runs are stored as they finish. If it is stopped in any way, the same command goes on where it was.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  slidelab run contest
  slidelab run mine.toml --dry-run
  slidelab run paper.toml --data instances/
  slidelab run bidirectional --boards korf100.txt --memory-limit 16G")]
pub(in crate::cli) struct Arguments {
    /// A TOML file, or a shipped experiment: contest, families, bidirectional, anytime, real-time, growth, large, domains,
    /// torus, abae, backward, siag-2023 or chen-2017
    config: PathBuf,
    /// The folder for the results [default: out/NAME]
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Runs made at once. More than one is quicker, but they disturb each other's times
    #[arg(long, short, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..))]
    jobs: u16,
    /// Show the plan and its worst-case time, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Make these runs again, such as `wastar` or `wastar(w=2) / pdb`, and keep the others
    #[arg(long, value_name = "STRATEGY")]
    rerun: Vec<String>,
    /// Run only every Nth board, starting from the Ith
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Submit the missing runs to Slurm
    #[arg(long, conflicts_with_all = ["shard", "tables_only"])]
    slurm: bool,
    /// Store the runs, and write no report
    #[arg(long)]
    no_report: bool,
    /// Build the tables that the experiment needs, and stop
    #[arg(long)]
    tables_only: bool,
    #[command(flatten)]
    replacements: Replacements,
}

#[derive(clap::Args)]
#[command(next_help_heading = "In place of the config's own")]
struct Replacements {
    /// A file of boards, in any format that `solve` reads
    #[arg(long, value_name = "FILE")]
    boards: Option<PathBuf>,
    /// The folder with the files that the config names under `data`. Without it those sets are generated
    #[arg(long, value_name = "DIR", conflicts_with = "boards")]
    data: Option<PathBuf>,
    /// Only the first N boards of each set
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// blank-last, blank-first, snail or a board
    #[arg(long)]
    goal: Option<String>,
    /// Time for each run, such as 2s
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Memory for each run, such as 512M
    #[arg(long, value_name = "BYTES", value_parser = parse_bytes)]
    memory_limit: Option<usize>,
    /// Expansions for each run
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    node_limit: Option<u64>,
}

impl Replacements {
    fn overrides(&self) -> Overrides {
        let (seconds, bytes) =
            (self.time_limit.map(|time| time.as_secs_f64()), self.memory_limit.map(|bytes| bytes as u64));
        Overrides {
            boards: self.boards.clone(),
            data: self.data.clone(),
            goal: self.goal.clone(),
            count: self.count.map(|count| count as usize),
            limits: Budget { seconds, bytes, nodes: self.node_limit },
            ..Overrides::default()
        }
    }
}

impl Arguments {
    pub(super) fn run(self, context: &Context) -> anyhow::Result<Exit> {
        let source = Source::find(&self.config).map_err(bad_input)?;
        let out = self.out.clone().unwrap_or_else(|| self.default_folder(&source));
        let host = Host { jobs: self.jobs.into(), is_slurm: self.slurm };
        let overrides = Overrides { host, ..self.replacements.overrides() }.resuming(&out);
        let plan = Plan::new(&source, &overrides, &context.catalog).map_err(bad_input)?;
        plan.notes().iter().for_each(|note| note!("note: {note}"));
        print_notes(&plan.manifest.remarks());
        warn_of_unsolvable_boards(&plan)?;
        let options = Options {
            out,
            jobs: self.jobs.into(),
            shard: self.shard.unwrap_or(Shard::WHOLE),
            rerun: self.rerun.clone(),
        };
        let experiment = Experiment::new(plan, options)?;
        if self.slurm || self.dry_run {
            warn_of_small_jobs(&experiment);
        }
        match self {
            Arguments { dry_run: true, .. } => self.describe(&experiment),
            Arguments { slurm: true, .. } => self.submit(&experiment, context),
            Arguments { tables_only: true, .. } => {
                match experiment.build_tables(&context.tables, &context.interrupt())? {
                    Ending::Finished => Ok(Exit::Success),
                    Ending::Interrupted => Ok(Exit::Interrupted),
                }
            }
            _ => match run_here(&experiment, context)? {
                Ending::Finished if self.no_report => Ok(Exit::Success),
                Ending::Finished => conclude(&experiment.options, context),
                Ending::Interrupted => Ok(Exit::Interrupted),
            },
        }
    }

    fn default_folder(&self, source: &Source) -> PathBuf {
        let boards = self.replacements.boards.as_ref().and_then(|file| file.file_stem());
        Path::new("out")
            .join(boards.map_or(source.name.clone(), |stem| format!("{}-{}", source.name, stem.display())))
    }

    fn describe(&self, experiment: &Experiment) -> anyhow::Result<Exit> {
        let manifest = &experiment.plan.manifest;
        let Workload { tasks, notes } = experiment.preview()?;
        let mut stdout = io::stdout().lock();
        writeln!(stdout, "{}\n{}", tables::plan(manifest, &tasks).plain(), summary(experiment, tasks.len()))?;
        print_notes(&notes);
        let jobs = experiment.options.jobs;
        let limits =
            || tasks.iter().map(|task| manifest.configurations[task.configuration as usize].limits.seconds);
        let worst = text::span(limits().flatten().sum::<f64>() / jobs as f64);
        match limits().filter(Option::is_none).count() {
            0 => writeln!(stdout, "At worst {worst} with {}, tables apart.", counted(jobs, "job"))?,
            open => writeln!(
                stdout,
                "There is no worst-case time: there is no time limit on {}.",
                counted(open, "run")
            )?,
        }
        if !self.slurm {
            check_memory(experiment)?;
        }
        Ok(Exit::Success)
    }

    fn submit(&self, experiment: &Experiment, context: &Context) -> anyhow::Result<Exit> {
        let queued: Vec<String> =
            slurm::jobs_in_queue(&experiment.options.out)?.iter().map(ToString::to_string).collect();
        if !queued.is_empty() {
            note!("Jobs {} are still in the queue, so nothing was submitted.", queued.join(", "));
            return Ok(Exit::Success);
        }
        let arguments = self.arguments_for_jobs(&experiment.options);
        let Some(submitted) = experiment.submit(arguments, |workload| announce(experiment, workload))? else {
            return conclude(&experiment.options, context);
        };
        let slurm::Submitted { tables, runs, report, shards } = submitted;
        let shards = counted(shards, "shard");
        writeln!(io::stdout(), "Submitted jobs {tables} (tables), {runs} ({shards}) and {report} (report).")?;
        Ok(Exit::Success)
    }

    fn arguments_for_jobs(&self, options: &Options) -> Vec<OsString> {
        let Overrides { boards, data, goal, count, limits, .. } = self.replacements.overrides();
        let options = [
            ("--out=", Some(options.out.clone().into_os_string())),
            ("--jobs=", Some(self.jobs.to_string().into())),
            ("--boards=", boards.map(OsString::from)),
            ("--data=", data.map(OsString::from)),
            ("--goal=", goal.map(OsString::from)),
            ("--count=", count.map(|count| count.to_string().into())),
        ];
        let options = options
            .into_iter()
            .filter_map(|(name, value)| Some([name.into(), value?].into_iter().collect::<OsString>()));
        let start = ["run".into(), self.config.clone().into_os_string()];
        start.into_iter().chain(options).chain(limits.options().into_iter().map(OsString::from)).collect()
    }
}

fn warn_of_unsolvable_boards(plan: &Plan) -> anyhow::Result<()> {
    for (set, count) in plan.unsolvable().filter(|(_, count)| *count > 0) {
        let problem = format!(
            "{} of {} cannot reach the goal, {}",
            counted(count, "board"),
            printable(&set.name),
            set.goal
        );
        if count == set.count as usize {
            return Err(bad_input(format!(
                "all {problem}; name the goal that they were made for with --goal"
            )));
        }
        note!("warning: {problem}");
    }
    Ok(())
}

/// A run that outlasts or outgrows its Slurm job is killed with it, and so again in every later submission.
fn warn_of_small_jobs(experiment: &Experiment) {
    let Plan { manifest, cluster, .. } = &experiment.plan;
    let longest = manifest.configurations.iter().filter_map(|c| c.limits.seconds).fold(0.0, f64::max);
    if let Some(job) = cluster.seconds().filter(|&job| longest >= job as f64) {
        note!(
            "warning: a run may take {}, but a Slurm job only {}, so such a run would never be stored; \
             raise `time` under [slurm]",
            text::span(longest),
            text::span(job as f64)
        );
    }
    if let Some((needed, job)) =
        experiment.search_bytes().zip(cluster.memory).filter(|(needed, job)| needed > job)
    {
        note!(
            "warning: the runs may need {} of memory, but a Slurm job has only {}; raise `memory` under [slurm]",
            text::bytes(needed as f64),
            text::bytes(job as f64)
        );
    }
}

fn check_memory(experiment: &Experiment) -> anyhow::Result<()> {
    match experiment.search_bytes().zip(crate::machine::memory()).filter(|(needed, there)| needed > there) {
        Some((needed, there)) => Err(bad_input(format!(
            "{} may need {} of memory, but this machine has {}; lower --jobs or --memory-limit",
            counted(experiment.options.jobs, "job"),
            text::bytes(needed as f64),
            text::bytes(there as f64)
        ))),
        None => Ok(()),
    }
}

fn summary(experiment: &Experiment, to_make: usize) -> String {
    let manifest = &experiment.plan.manifest;
    let runs = counted(manifest.runs(), "run");
    let configurations = counted(manifest.configurations.len(), "configuration");
    format!(
        "{runs} of {configurations}; {} to make, in {}.",
        grouped(to_make),
        experiment.options.out.display()
    )
}

fn print_notes(notes: &[String]) {
    notes.iter().for_each(|note| note!("note: {}", printable(note)));
}

fn announce(experiment: &Experiment, workload: &Workload) {
    note!("{}", summary(experiment, workload.tasks.len()));
    print_notes(&workload.notes);
}

fn run_here(experiment: &Experiment, context: &Context) -> anyhow::Result<Ending> {
    check_memory(experiment)?;
    let mut progress = None;
    let ended = experiment.run(&context.tables, &context.interrupt(), |event| match event {
        Event::Planned(workload) => announce(experiment, workload),
        Event::Began(runs) => progress = Some(Progress::new(runs as u64)),
        Event::Stored => progress.iter().for_each(Progress::advance),
    });
    let Some(made) = progress.map(Progress::finish) else { return Ok(ended?) };
    let ending =
        ended.map_err(|error| anyhow!("{error}; {made}, and the same command goes on from there"))?;
    match ending {
        Ending::Finished => note!("{made}."),
        Ending::Interrupted => note!("Interrupted with {made}. The same command goes on from there."),
    }
    Ok(ending)
}

/// Times the finalists of a contest, and writes the report.
fn conclude(options: &Options, context: &Context) -> anyhow::Result<Exit> {
    let out = &options.out;
    let results = Results::open(out)?.interrupted_by(context.interrupt());
    let mut study = Study::load(&results)?;
    let mut command = None;
    let is_contest = study.manifest.presentation.contest && options.shard == Shard::WHOLE;
    if let Some(heat) = if is_contest { Heat::of(&results, 0)? } else { None } {
        let ranking = Ranking::new(&study.sets[0], Purpose::default());
        let Some(finals) = pick::time_finalists(&heat, &ranking, context)? else {
            return Ok(Exit::Interrupted);
        };
        command = ranking.winner(Some(&finals)).map(|winner| pick::command(winner.entrant, true, &ranking));
        finals.store(out)?;
        study.finals = Some(finals);
    }
    let report = Report::write(study, &results, out)?;
    let exit = report::announce(&report)?;
    if let Some((command, answers)) = command.zip(report.answers) {
        writeln!(io::stdout(), "Answers: {}\n\nTo enter with the winner:\n  {command}", answers.display())?;
    }
    Ok(exit)
}
