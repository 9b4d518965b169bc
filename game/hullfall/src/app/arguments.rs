//! The command line.

use std::path::PathBuf;

use anydown::formats::{self, Problem, Script};
use clap::{Parser, Subcommand};
use hullfall_net::{HeistOptions, HostOptions, Temper};
use hullfall_sim::heist::Contract;

use crate::start::{Defaults, Stage, Start};
use crate::{Failure, screenshot};

/// The largest size of a number of metres or degrees in a flag.
const MAX_NUMBER: f32 = 1e6;

/// A co-op heist in which down can point anywhere. With no command, it opens its menu.
#[derive(Parser)]
#[command(name = "hullfall", version)]
pub(crate) struct Arguments {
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
    pub(crate) name: Option<String>,
    /// The folder of your loot and settings [default: hullfall, in your data folder]
    #[arg(long, global = true, value_name = "FOLDER")]
    pub(crate) profile: Option<PathBuf>,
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
    /// Play this `anydown sim` script first, and then hand over to the player
    #[arg(long, global = true, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Let a bot play, and watch. Nothing in your profile changes
    #[arg(long, global = true, value_enum, value_name = "TEMPER")]
    pub(crate) bot: Option<Temper>,
    /// Alone with a bot: skip ahead until what --json would print has this text in it. With several, until it has them all
    #[arg(long, global = true, value_name = "TEXT", requires = "bot")]
    pub(crate) skip_until: Vec<String>,
    /// Begin with the view turned this many degrees left and up
    #[arg(long, global = true, value_name = "LEFT,UP", value_parser = numbers::<2>, allow_hyphen_values = true)]
    pub(crate) look: Option<[f32; 2]>,
    /// Begin with the navigation shown, and a bot on its way to this point
    #[arg(long, global = true, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    pub(crate) send_bot: Option<[f32; 3]>,
    /// Begin with the inspector open
    #[arg(long, global = true)]
    pub(crate) inspect: bool,
    /// Print the player's state as one JSON object for each frame
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

#[derive(Subcommand)]
enum Mode {
    /// Go straight into a heist, alone
    Heist,
    /// Go straight into the tutorial
    Tutorial,
    /// Go straight into a scene, which reloads when its file is saved
    Sandbox {
        /// A scene file, glTF level, mesh or vector field, or cosmos, foundry, skatepark, spheres or islands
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
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let numbers: Option<Vec<f32>> = text
        .split(',')
        .map(|word| {
            word.trim()
                .parse()
                .ok()
                .filter(|number: &f32| number.abs() <= MAX_NUMBER)
        })
        .collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| {
            format!("give {N} numbers from -{MAX_NUMBER} to {MAX_NUMBER}, with commas between them")
        })
}

impl Arguments {
    /// If that script is all that is wanted.
    pub(crate) fn completions(&self) -> Option<Vec<u8>> {
        let (Some(Mode::Completions { shell }), mut script) = (&self.mode, Vec::new()) else {
            return None;
        };
        clap_complete::generate(
            *shell,
            &mut <Self as clap::CommandFactory>::command(),
            "hullfall",
            &mut script,
        );
        Some(script)
    }

    pub(crate) fn defaults(&self) -> Defaults {
        Defaults {
            heist: self.heist,
            host: self.host.clone(),
            seed: self.seed,
            bot: self.bot,
            name: self.name.clone(),
        }
    }

    pub(crate) fn start(&self, defaults: &mut Defaults) -> Result<Start, Failure> {
        if self.host.record().is_some() && !matches!(self.mode, None | Some(Mode::Host { .. })) {
            return Err(
                "only a game that you host can be recorded\n  fix: use --record with `host`".into(),
            );
        }
        let scene = |path: &PathBuf| Stage::Scene(path.clone(), self.seed.unwrap_or_default());
        Ok(match &self.mode {
            None | Some(Mode::Completions { .. }) => Start::Title,
            Some(Mode::Heist) => Start::Alone(Stage::Heist(defaults.contract())),
            Some(Mode::Tutorial) => Start::Alone(Stage::Heist(Contract::LESSON)),
            Some(Mode::Sandbox { scene: path }) => Start::Alone(scene(path)),
            Some(Mode::Host { scene: path }) => Start::Host(
                path.as_ref()
                    .map_or_else(|| Stage::Heist(defaults.contract()), scene),
                self.host.clone(),
            ),
            Some(Mode::Join { invite }) => Start::Join(invite.join(" ").parse()?),
        })
    }

    /// Every file that the command reads or records in.
    fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::from_iter(self.script.clone());
        files.extend(self.host.record().map(PathBuf::from));
        if let Some(Mode::Sandbox { scene } | Mode::Host { scene: Some(scene) }) = &self.mode {
            // A scene that does not load is reported when it is started.
            files.extend(
                formats::load(scene)
                    .map(|loaded| loaded.files)
                    .unwrap_or_default(),
            );
        }
        files
    }

    pub(crate) fn screenshot(&self) -> Result<Option<screenshot::Request>, Problem> {
        let request = |file| screenshot::Request::new(file, self.after, &self.files());
        self.screenshot.clone().map(request).transpose()
    }

    pub(crate) fn script(&self) -> Result<Option<Script>, Problem> {
        let Some(path) = &self.script else {
            return Ok(None);
        };
        let (script, rate) = (Script::load(path)?, hullfall_sim::tuning::TICK_RATE);
        match script.tick_rate == f64::from(rate.get()) {
            true => Ok(Some(script)),
            false => Err(Problem::new(
                path,
                format!("`tick_rate` is {}", script.tick_rate),
                format!("the game runs at {rate}"),
            )),
        }
    }
}
