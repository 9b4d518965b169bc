//! The command line. The doc comments on its fields are the text of `--help`.

use std::path::{Path, PathBuf};

use anydown::formats::{self, Problem, Script};
use clap::{CommandFactory, Parser, Subcommand};
use hullfall_bots::Temper;
use hullfall_net::{HeistOptions, HostOptions};
use hullfall_sim::heist::HeistConfig;
use hullfall_sim::tuning::TICK_RATE;

use super::screenshot::ScreenshotRequest;
use crate::base::AnyError;
use crate::session::start::{LaunchOptions, Stage, StartRequest};
use crate::sound::ExportOptions;

/// The largest magnitude of a number of metres or degrees in a flag.
const MAX_NUMBER: f32 = 1e6;

/// A co-op heist in which down can point anywhere. With no command, it opens its menu.
#[derive(Parser)]
#[command(name = "hullfall", version)]
pub(super) struct Arguments {
    #[command(subcommand)]
    mode: Option<Mode>,
    /// Which heist, `spheres` or `islands` to make [default: any heist, and otherwise 0]
    #[arg(long, global = true, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    heist: HeistOptions,
    #[command(flatten)]
    host: HostOptions,
    /// What the others see you as [default: your profile's]
    #[arg(long, global = true)]
    name: Option<String>,
    /// The folder of your loot and settings [default: hullfall, in your data folder]
    #[arg(long, global = true, value_name = "FOLDER")]
    pub(super) profile: Option<PathBuf>,
    /// Save a frame as this PNG file, and exit
    #[arg(long, global = true, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Seconds of play before the screenshot
    #[arg(
        long,
        global = true,
        default_value_t = 0.5,
        requires = "screenshot",
        value_name = "SECONDS"
    )]
    after: f64,
    /// Draw at 1920 by 1080 with no window and no display
    #[arg(long, global = true)]
    pub(super) off_screen: bool,
    /// Play for this long after a warm-up, print how long the frames took, and exit
    #[arg(
        long,
        global = true,
        value_name = "SECONDS",
        conflicts_with = "screenshot"
    )]
    pub(super) frame_times: Option<u32>,
    /// Play this `anydown sim` script first, and then hand over to the player
    #[arg(long, global = true, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Let a bot play, and watch. Nothing in your profile changes
    #[arg(long, global = true, value_enum, value_name = "TEMPER")]
    bot: Option<Temper>,
    /// Alone with a bot: skip ahead until what --json would print has this text in it. With several, until it has them all
    #[arg(long, global = true, value_name = "TEXT", requires = "bot")]
    pub(super) skip_until: Vec<String>,
    /// Begin with the view turned this many degrees left and up
    #[arg(long, global = true, value_name = "LEFT,UP", value_parser = parse_numbers::<2>, allow_hyphen_values = true)]
    pub(super) look: Option<[f32; 2]>,
    /// Begin with the navigation shown, and a bot on its way to this point
    #[arg(long, global = true, value_name = "X,Y,Z", value_parser = parse_numbers::<3>, allow_hyphen_values = true)]
    pub(super) send_bot: Option<[f32; 3]>,
    /// Begin with the inspector open
    #[arg(long, global = true)]
    pub(super) inspect: bool,
    /// Print the player's state as one JSON object for each frame
    #[arg(long, global = true)]
    pub(super) json: bool,
}

#[derive(Subcommand)]
enum Mode {
    /// Go straight into a heist, alone
    Heist,
    /// Go straight into the tutorial
    Tutorial,
    /// Go straight into a scene, which reloads when its file is saved
    Sandbox {
        /// A scene file, glTF level, mesh or vector field, or cosmos, foundry, orrery, playground, skatepark, spheres or islands
        #[arg(default_value = "cosmos")]
        scene: PathBuf,
    },
    /// Play with friends, and show the invite that lets them in
    Host {
        /// A scene to roam, as for the sandbox, instead of a heist
        scene: Option<PathBuf>,
    },
    /// Join a friend's game
    Join {
        /// From the host. The sentence that it came in will do
        #[arg(required = true)]
        invite: Vec<String>,
    },
    /// Render music or a scene of sound to a WAV file, with no window or device, and print its levels
    Sound(ExportOptions),
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

/// Parses exactly `N` numbers with commas between them.
fn parse_numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let error =
        || format!("give {N} numbers from -{MAX_NUMBER} to {MAX_NUMBER}, with commas between them");
    let mut numbers = Vec::new();
    for word in text.split(',') {
        match word.trim().parse::<f32>() {
            Ok(number) if number.abs() <= MAX_NUMBER => numbers.push(number),
            _ => return Err(error()),
        }
    }
    numbers.try_into().map_err(|_| error())
}

impl Arguments {
    /// Returns the shell's completion script, if the command is `completions`.
    pub(super) fn completion_script(&self) -> Option<Vec<u8>> {
        let Some(Mode::Completions { shell }) = self.mode else {
            return None;
        };
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Self::command(), "hullfall", &mut script);
        Some(script)
    }

    /// Returns what to render, if the command is `sound`.
    pub(super) fn sound_export(&self) -> Option<&ExportOptions> {
        match &self.mode {
            Some(Mode::Sound(options)) => Some(options),
            _ => None,
        }
    }

    pub(super) fn launch_options(&self) -> LaunchOptions {
        LaunchOptions {
            heist: self.heist,
            host: self.host.clone(),
            seed: self.seed,
            bot: self.bot,
            name: self.name.clone(),
        }
    }

    /// Returns the first game to start. A heist uses up the seed in `options`.
    pub(super) fn start_request(
        &self,
        options: &mut LaunchOptions,
    ) -> Result<StartRequest, AnyError> {
        let can_host = matches!(self.mode, None | Some(Mode::Host { .. }));
        if self.host.record().is_some() && !can_host {
            return Err(
                "only a game that you host can be recorded\n  fix: use --record with `host`".into(),
            );
        }
        let scene_stage = |path: &Path| Stage::Scene {
            path: path.to_owned(),
            seed: self.seed.unwrap_or_default(),
        };
        Ok(match &self.mode {
            None | Some(Mode::Completions { .. } | Mode::Sound(_)) => StartRequest::Title,
            Some(Mode::Heist) => StartRequest::Solo(Stage::Heist(options.next_heist())),
            Some(Mode::Tutorial) => StartRequest::Solo(Stage::Heist(HeistConfig::TUTORIAL)),
            Some(Mode::Sandbox { scene }) => StartRequest::Solo(scene_stage(scene)),
            Some(Mode::Host { scene }) => {
                let stage = match scene {
                    Some(scene) => scene_stage(scene),
                    None => Stage::Heist(options.next_heist()),
                };
                StartRequest::Host(stage, self.host.clone())
            }
            Some(Mode::Join { invite }) => StartRequest::Join(invite.join(" ").parse()?),
        })
    }

    /// Returns every file that the command reads or records to.
    fn files_in_use(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        files.extend(self.script.clone());
        files.extend(self.host.record().map(PathBuf::from));
        // A scene that does not load is reported later, when its game is started.
        if let Some(Mode::Sandbox { scene } | Mode::Host { scene: Some(scene) }) = &self.mode
            && let Ok(loaded) = formats::load(scene)
        {
            files.extend(loaded.files);
        }
        files
    }

    pub(super) fn screenshot_request(&self) -> Result<Option<ScreenshotRequest>, Problem> {
        let Some(file) = &self.screenshot else {
            return Ok(None);
        };
        ScreenshotRequest::new(file.clone(), self.after, &self.files_in_use()).map(Some)
    }

    /// Loads the script that `--script` names, which must have the game's tick rate.
    pub(super) fn load_script(&self) -> Result<Option<Script>, Problem> {
        let Some(path) = &self.script else {
            return Ok(None);
        };
        let script = Script::load(path)?;
        if script.tick_rate != f64::from(TICK_RATE.get()) {
            let cause = format!("`tick_rate` is {}", script.tick_rate);
            return Err(Problem::new(
                path,
                cause,
                format!("the game runs at {TICK_RATE}"),
            ));
        }
        Ok(Some(script))
    }
}
