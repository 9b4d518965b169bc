//! The `replay` command.

use std::path::Path;

use anydown::formats::Problem;
use hullfall_net::recording::{self, ReplayReport};
use hullfall_sim::RULES;

use crate::output::{eprint, print};
use crate::{CommandResult, exit_code};

fn describe(replay: &ReplayReport) -> String {
    let &ReplayReport {
        ticks,
        hashes,
        hashes_matched,
        rules,
        ..
    } = replay;
    let Some(tick) = replay.diverged_at else {
        return format!("{ticks} ticks replayed, and all {hashes_matched} hashes match.");
    };
    let reason = if replay.rules_changed {
        format!(
            "The game's rules have changed: this was recorded under version {rules}, and replayed under \
             version {RULES}. Only a Hullfall with the same rules plays it as it was."
        )
    } else {
        format!(
            "The rules are the same, version {RULES}, so the file has been changed or the game has a fault."
        )
    };
    format!(
        "{ticks} ticks replayed, and {hashes_matched} of {hashes} hashes match. The replay differs by tick {tick}.\n{reason}"
    )
}

pub(crate) fn run(file: &Path, json: bool) -> CommandResult {
    let replay = recording::replay(file)?;
    // Nothing in such a file can be checked, so success would be a false answer.
    if replay.is_cut_short && replay.hashes == 0 {
        let cause = "the recording is cut short before its first hash, so nothing can be checked";
        let fix = "copy the file again, unless its host was killed within a second of starting";
        return Err(Problem::new(file, cause, fix).into());
    }
    if replay.is_cut_short {
        eprint(format!(
            "warning: {file:?}: the recording was not finished, as if its host was killed"
        ));
    }
    if json {
        print(serde_json::to_string(&replay)?);
    } else {
        print(describe(&replay));
    }
    Ok(exit_code(replay.diverged_at.is_none()))
}
