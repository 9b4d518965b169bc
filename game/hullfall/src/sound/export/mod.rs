//! `hullfall sound`, which runs the engine with no window and no device, and writes what it plays to a WAV file.

mod heist;
mod pieces;
mod recording;

use std::path::PathBuf;

use anydown::formats::{Problem, write_whole};
use hullfall_bots::Temper;
use serde_json::Value;

use self::heist::BotHeist;
use self::pieces::{Performance, Piece};
use self::recording::{FRAME_RATE, Recording};
use super::engine::{Conditions, Remote};
use crate::base::AnyError;
use crate::session::start::LaunchOptions;

/// The longest file, in seconds. It is built in memory, and takes 230 MB.
const MAX_SECONDS: i64 = 1200;

/// The arguments of `hullfall sound`. The doc comments on its fields are the text of `--help`.
#[derive(clap::Args)]
pub(crate) struct ExportOptions {
    /// What to render
    #[arg(value_enum)]
    piece: Piece,
    /// The file to write
    #[arg(short, long, value_name = "FILE.wav")]
    output: PathBuf,
    /// Its length [default: the piece's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_SECONDS))]
    seconds: Option<u32>,
}

/// Something that tells the engine what to play, as the game does.
trait Performer {
    /// Sends the commands of the next frame, and returns its conditions, or `None` if there is no more to play.
    fn perform_frame(&mut self, remote: &mut Remote) -> Option<Conditions>;
}

impl ExportOptions {
    /// Finds the mistakes in the file's name that can be found before minutes are spent on rendering.
    fn check_output(&self) -> Result<(), Problem> {
        let file = &self.output;
        if file
            .extension()
            .is_none_or(|extension| !extension.eq_ignore_ascii_case("wav"))
        {
            return Err(Problem::new(
                file,
                "sound is written as a WAV file",
                "end its name in .wav",
            ));
        }
        // A bare file name has an empty parent, which the dot turns into the current folder.
        if !file
            .parent()
            .is_some_and(|folder| folder.join(".").is_dir())
        {
            return Err(Problem::new(
                file,
                "its folder does not exist",
                "create the folder, or choose another",
            ));
        }
        Ok(())
    }
}

/// Writes the file, and returns a report of its levels and of what was played.
pub(crate) fn export(options: &ExportOptions, launch: &LaunchOptions) -> Result<Value, AnyError> {
    options.check_output()?;
    let seed = launch.seed.unwrap_or_default();
    let seconds = options.seconds.unwrap_or(options.piece.default_seconds());
    let mut performer: Box<dyn Performer> = match options.piece {
        Piece::Heist => {
            let temper = launch.bot.unwrap_or(Temper::Careful);
            Box::new(BotHeist::start(launch.heist.config(Some(seed)), temper)?)
        }
        piece => Box::new(Performance::new(piece, seconds)?),
    };
    let recording = Recording::make(performer.as_mut(), seed, seconds * FRAME_RATE)?;
    write_whole(&options.output, &recording.wav)?;
    Ok(recording.report)
}
