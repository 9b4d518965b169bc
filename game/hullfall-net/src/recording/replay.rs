//! Replays a recording, and checks the game against its hashes.

use std::path::Path;

use anydown::formats::Problem;
use hullfall_sim::{Command, CommandKind, Game, PlayerId, RULES};
use serde::Serialize;

use super::Entry;
use super::reader::Reader;

/// The result of a replay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ReplayReport {
    /// The recording's format.
    pub format: u32,
    /// The version of the rules that the game was recorded under.
    pub rules: u32,
    /// Whether the current rules are another version, so that even an intact recording may diverge.
    pub rules_changed: bool,
    /// The number of ticks in the recording, all of which were run.
    pub ticks: u64,
    /// The number of hashes in the recording.
    pub hashes: u64,
    /// The number of hashes that matched.
    pub hashes_matched: u64,
    /// The tick of the first hash that did not match.
    pub diverged_at: Option<u64>,
    /// Whether the host did not finish the file. In format 1, that shows only if it ends within a
    /// tick.
    pub is_cut_short: bool,
}

impl ReplayReport {
    fn check_hash(&mut self, recorded_hash: u64, game: &Game, tick: u64) {
        let replayed_hash = match self.format {
            1 => game.format_1_hash(),
            _ => game.hash(),
        };
        self.hashes += 1;
        if replayed_hash == recorded_hash {
            self.hashes_matched += 1;
        } else {
            self.diverged_at.get_or_insert(tick);
        }
    }
}

/// Replays a recording to its end under the current rules, and checks its hashes.
///
/// # Errors
/// If the file cannot be read, is not a recording, or is damaged.
pub fn replay(path: &Path) -> Result<ReplayReport, Problem> {
    let mut reader = Reader::open(path)?;
    let mut report = ReplayReport {
        format: reader.format,
        rules: reader.rules,
        rules_changed: reader.rules != RULES,
        ..ReplayReport::default()
    };
    let mut game: Option<Game> = None;
    while let Some(entries) = reader.next_tick()? {
        let tick = report.ticks;
        let mut commands = Vec::new();
        for entry in &entries {
            match reader.load_world(entry, tick)? {
                None => commands.extend(entry.commands(tick)),
                Some(arena) if game.is_none() => game = Some(Game::new(arena)),
                Some(arena) => commands.push(Command {
                    tick,
                    player: PlayerId::FIRST,
                    kind: CommandKind::Reload(arena),
                }),
            }
        }
        let game = game.as_mut().ok_or_else(|| reader.bad_record(tick))?;
        game.step(&commands);
        report.ticks += 1;
        if let Some(&Entry::Hash(hash)) = entries.last() {
            report.check_hash(hash, game, tick);
        }
    }
    report.is_cut_short = reader.is_cut_short;
    Ok(report)
}
