//! The flags that choose a domain and set its options. Which there are depends on the catalog.

use clap::{Arg, ArgAction, ArgMatches, Command};

use super::bad_input;
use crate::catalog::{Catalog, Parameter, PuzzleOptions};

const HEADING: &str = "The puzzle";
const PUZZLE: &str = "puzzle";
const NO_PAIRS: &str = "no-pairs";

/// What a command does with a domain.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Reading,
    Generating,
}

impl Use {
    /// Only a generator walks, and only a file has a layout.
    fn takes(self, option: &Parameter) -> bool {
        match option.name() {
            "walk" => self == Use::Generating,
            "pairs" | "entries" | "map" | "free" => self == Use::Reading,
            _ => true,
        }
    }
}

/// Gives a command `--puzzle`, and a flag for each option of each domain.
pub(super) fn add(command: Command, catalog: &Catalog, purpose: Use) -> Command {
    let names: Vec<_> = catalog.domains().flat_map(|domain| domain.names()).collect();
    let help = format!("The domain: {} [default: {}]", names.join(", "), catalog.default_domain());
    let mut command =
        command.arg(Arg::new(PUZZLE).long(PUZZLE).value_name("NAME").help(help).help_heading(HEADING));
    let declared =
        || catalog.domains().flat_map(|domain| domain.options.iter().map(move |option| (domain, option)));
    for (_, option) in declared().filter(|(_, option)| purpose.takes(option)) {
        let name = option.name();
        // The command's own flags win. Such an option can still be set in a config.
        if name == "help"
            || command.get_arguments().any(|known| known.get_id() == name || known.get_long() == Some(name))
        {
            continue;
        }
        let namesakes: Vec<_> = declared().filter(|(_, other)| other.name() == name).collect();
        let lines: Vec<_> = namesakes.iter().map(|(domain, option)| describe(domain.name, option)).collect();
        let flag = Arg::new(name).long(name).help(lines.join("\n")).help_heading(HEADING);
        command = command.arg(if namesakes.iter().all(|(_, option)| option.is_flag()) {
            flag.action(ArgAction::Set)
                .num_args(0..=1)
                .require_equals(true)
                .default_missing_value("true")
                .value_name("BOOL")
        } else {
            flag.value_name("VALUE").allow_negative_numbers(true)
        });
    }
    if command.get_arguments().any(|known| known.get_id() == "pairs") {
        let help = "Each instance is one to solve, although the file looks like starts and goals";
        let flag = Arg::new(NO_PAIRS).long(NO_PAIRS).help(help).help_heading(HEADING).conflicts_with("pairs");
        command = command.arg(flag.action(ArgAction::Set).num_args(0).default_missing_value("false"));
    }
    command
}

fn describe(domain: &str, option: &Parameter) -> String {
    match option.default() {
        _ if option.is_flag() => format!("For {domain}, {}", option.help()),
        "" => format!("For {domain}, {}: {}", option.help(), option.range()),
        default => format!("For {domain}, {}: {} [default: {default}]", option.help(), option.range()),
    }
}

/// The domain and the options that the flags of [`add`] give.
pub(super) fn chosen(
    command: &Command,
    matches: &ArgMatches,
    catalog: &Catalog,
) -> anyhow::Result<PuzzleOptions> {
    let value = |name: &str| matches.get_one::<String>(name).map(String::as_str);
    let mut options = catalog.puzzle(value(PUZZLE).unwrap_or(catalog.default_domain())).map_err(bad_input)?;
    let flags = command.get_arguments().filter(|flag| flag.get_help_heading() == Some(HEADING));
    for name in flags.map(|flag| flag.get_id().as_str()).filter(|&name| name != PUZZLE) {
        if let Some(value) = value(name) {
            options =
                options.with(if name == NO_PAIRS { "pairs" } else { name }, value).map_err(bad_input)?;
        }
    }
    Ok(options)
}
