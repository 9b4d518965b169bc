//! Runs the controllers through a seeded obstacle course, and prints how many cases pass.
//!
//! ```text
//! cargo run -p anydown-rapier --example course -- --seed 7 --count 100
//! cargo run -p anydown-rapier --example course -- stairs_up --seed 7 --trace 31
//! ANYDOWN_TEST_DATA=… cargo run -p anydown-rapier --example course -- --walks
//! ```

#[path = "../tests/course/generator/mod.rs"]
mod generator;

use std::process::ExitCode;

use anydown::motion::ControllerKind;
use clap::Parser;

use self::generator::{FAMILIES, Family, WALKS};

/// The table's columns.
const CONTROLLERS: [ControllerKind; 4] = [
    ControllerKind::Walker,
    ControllerKind::Hover,
    ControllerKind::Skater,
    ControllerKind::Flyer,
];

/// Runs the controllers through random level geometry whose right answers are known.
#[derive(Parser)]
struct Options {
    /// The families or levels to run. With none, every family runs.
    #[arg(value_parser = parse_family)]
    families: Vec<&'static Family>,
    /// Walks at random on every level in ANYDOWN_TEST_DATA, for a minute in each case.
    #[arg(long, conflicts_with = "families")]
    walks: bool,
    /// The seed from which the cases are drawn.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The number of cases of each family. The controllers take them in turn.
    #[arg(long, default_value_t = 24)]
    count: usize,
    /// Runs only the cases of this controller: walker, hover, skater or flyer.
    #[arg(long, value_parser = parse_controller)]
    controller: Option<ControllerKind>,
    /// The most failures to describe for each family and controller.
    #[arg(long, default_value_t = 3)]
    show: usize,
    /// Prints every tick of this one case, in the case's own frame and before scaling.
    #[arg(long, value_name = "CASE", requires = "families")]
    trace: Option<usize>,
}

fn parse_family(name: &str) -> Result<&'static Family, String> {
    let all = || FAMILIES.iter().chain(WALKS);
    all().find(|family| family.name == name).ok_or_else(|| {
        let names: Vec<&str> = all().map(|family| family.name).collect();
        format!("expected one of {}", names.join(", "))
    })
}

fn parse_controller(name: &str) -> Result<ControllerKind, serde_json::Error> {
    serde_json::from_value(name.into())
}

#[derive(Clone, Copy, Default)]
struct Tally {
    cases: usize,
    failures: usize,
}

/// Runs one family's cases for one controller, and prints the first failures.
fn run_cases(options: &Options, family: &Family, controller: ControllerKind) -> Tally {
    let mut tally = Tally::default();
    if options.controller.is_some_and(|only| only != controller) {
        return tally;
    }
    let indices = options
        .trace
        .map_or(0..options.count, |index| index..index + 1);
    for index in indices.filter(|&index| family.controller(index) == controller) {
        tally.cases += 1;
        if let Err(failure) = family.attempt(options.seed, index, options.trace.is_some()) {
            tally.failures += 1;
            if tally.failures <= options.show {
                println!("{failure}");
            }
        }
    }
    tally
}

fn print_row(name: &str, cells: [String; 4]) {
    let cells = cells.map(|cell| format!("{cell:>12}"));
    println!("{name:<16}{}", cells.concat().trim_end());
}

fn passes(tally: Tally) -> String {
    match tally.cases {
        0 => String::new(),
        cases => format!("{}/{cases}", cases - tally.failures),
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    let mut families = options.families.clone();
    if families.is_empty() {
        families.extend(if options.walks { WALKS } else { FAMILIES });
    }
    let is_walk = |family: &&Family| WALKS.iter().any(|walk| walk.name == family.name);
    if families.iter().any(is_walk) && std::env::var_os("ANYDOWN_TEST_DATA").is_none() {
        eprintln!("set ANYDOWN_TEST_DATA to the folder that holds levels/");
        return ExitCode::FAILURE;
    }

    let rows: Vec<[Tally; 4]> = families
        .iter()
        .map(|family| CONTROLLERS.map(|controller| run_cases(&options, family, controller)))
        .collect();
    let mut totals = [Tally::default(); 4];
    print_row("", CONTROLLERS.map(|controller| format!("{controller:?}")));
    for (family, row) in families.iter().zip(rows) {
        print_row(family.name, row.map(passes));
        for (total, tally) in totals.iter_mut().zip(row) {
            total.cases += tally.cases;
            total.failures += tally.failures;
        }
    }
    print_row("total", totals.map(passes));
    if totals.iter().any(|total| total.failures > 0) {
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
