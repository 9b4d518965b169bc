//! Starting a game: loading its world, connecting to its host, and waiting for its first frame.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use anydown::formats::Script;
use bevy::prelude::Resource;
use bevy_anydown::CurrentLevel;
use hullfall_bots::{Bot, Temper};
use hullfall_net::{
    HeistOptions, HostOptions, Hosting, Invite, SeatKey, WaitReminder, Waiting, World,
};
use hullfall_sim::heist::{HeistConfig, Loadout};

use super::Session;
use super::link::{self, Link};
use super::saves::Saves;
use crate::base::{AnyError, exit};

/// The seed of the `spheres` scene behind the title menu.
const BACKDROP_SEED: u64 = 2;
/// The seed of the bot that `--bot` puts in the player's place.
const BOT_SEED: u64 = 1;

/// The world to play in.
#[derive(Clone, Debug)]
pub(crate) enum Stage {
    Scene {
        /// A file, or the name of a built-in or generated scene.
        path: PathBuf,
        seed: u64,
    },
    Heist(HeistConfig),
}

/// A game to start.
#[derive(Clone, Debug)]
pub(crate) enum StartRequest {
    /// The title menu, with a scene behind it.
    Title,
    Solo(Stage),
    Host(Stage, HostOptions),
    Join(Invite),
}

/// The command line's options, which also apply to games that are started from the menu.
#[derive(Resource)]
pub(crate) struct LaunchOptions {
    pub(crate) heist: HeistOptions,
    pub(crate) host: HostOptions,
    /// The seed of generated scenes, until the first heist uses it up.
    pub(crate) seed: Option<u64>,
    pub(crate) bot: Option<Temper>,
    /// The name to play under in place of the profile's, until another is typed in the menu.
    pub(crate) name: Option<String>,
}

impl LaunchOptions {
    pub(crate) fn next_heist(&mut self) -> HeistConfig {
        self.heist.config(self.seed.take())
    }

    pub(crate) fn player_name<'a>(&'a self, saves: &'a Saves) -> &'a str {
        self.name.as_ref().unwrap_or(&saves.settings().name)
    }
}

/// What a new game needs to know about the local player.
pub(crate) struct PlayerSetup {
    name: String,
    loadout: Loadout,
    bot: Option<Temper>,
    profile_folder: PathBuf,
}

impl PlayerSetup {
    pub(crate) fn new(options: &LaunchOptions, saves: &Saves) -> Self {
        Self {
            name: options.player_name(saves).to_owned(),
            loadout: saves.stash().loadout(),
            bot: options.bot,
            profile_folder: saves.store.folder().to_owned(),
        }
    }

    /// Returns the key that reclaims the player's seat. A bot gets a new key, so that it never takes that seat.
    fn seat_key(&self) -> SeatKey {
        if self.bot.is_some() {
            return SeatKey::random();
        }
        SeatKey::claim(&self.profile_folder, &self.name).unwrap_or_else(|problem| {
            exit::eprint(format!("warning: {problem}"));
            SeatKey::random()
        })
    }
}

/// A level that this machine loaded, which can be watched for changes and edited.
pub(crate) struct LocalLevel {
    pub(crate) path: PathBuf,
    pub(crate) level: CurrentLevel,
}

/// A game that has its first frame, and is ready to be shown.
pub(crate) struct StartedGame {
    pub(crate) session: Session,
    pub(crate) local_level: Option<LocalLevel>,
}

/// The state that the window shares with the thread that is starting a game.
#[derive(Default)]
struct Progress {
    waiting: Mutex<Option<Waiting>>,
    is_cancelled: AtomicBool,
}

impl Progress {
    fn waiting(&self) -> MutexGuard<'_, Option<Waiting>> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A game that another thread is starting. Removing this resource cancels the wait for its first frame.
#[derive(Resource)]
pub(crate) struct PendingStart {
    thread: Option<JoinHandle<Result<StartedGame, String>>>,
    progress: Arc<Progress>,
}

impl PendingStart {
    /// Returns what the game is waiting for.
    pub(crate) fn waiting(&self) -> Option<Waiting> {
        *self.progress.waiting()
    }

    /// Returns the game, or a message for the player, once the thread has finished.
    pub(crate) fn take_result(&mut self) -> Option<Result<StartedGame, String>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(
            thread
                .join()
                .unwrap_or_else(|_| Err("The game could not be started.".into())),
        )
    }
}

impl Drop for PendingStart {
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Stage {
    fn load(self) -> Result<(World, Option<LocalLevel>), AnyError> {
        let (path, seed) = match self {
            Self::Heist(config) => return Ok((World::heist(config)?, None)),
            Self::Scene { path, seed } => (path, seed),
        };
        if let Some(world) = World::generate_unless_file(&path, seed) {
            return Ok((world?, None));
        }
        let level = CurrentLevel::load(&path)?;
        for warning in level.warnings() {
            exit::eprint(format!("warning: {warning}"));
        }
        let world = World::new(level.level().clone(), level.bundle().clone())?;
        Ok((world, Some(LocalLevel { path, level })))
    }
}

impl StartRequest {
    /// Starts the game, and blocks until it has a frame to draw.
    pub(crate) fn start_blocking(
        self,
        player: &PlayerSetup,
        script: Option<&Script>,
    ) -> Result<StartedGame, AnyError> {
        self.start(player, script, &Progress::default())
    }

    /// Starts the game on another thread, while the window keeps running.
    pub(crate) fn start_in_background(self, player: PlayerSetup) -> PendingStart {
        let progress = Arc::new(Progress::default());
        let thread_progress = progress.clone();
        let thread = std::thread::spawn(move || {
            self.start(&player, None, &thread_progress)
                .map_err(|error| error.to_string())
        });
        PendingStart {
            thread: Some(thread),
            progress,
        }
    }

    fn connect(
        self,
        player: &PlayerSetup,
        script: Option<&Script>,
    ) -> Result<(Link, Option<LocalLevel>), AnyError> {
        match self {
            Self::Title => {
                let backdrop = Stage::Scene {
                    path: "spheres".into(),
                    seed: BACKDROP_SEED,
                };
                Self::Solo(backdrop).connect(player, script)
            }
            Self::Solo(stage) => {
                let (world, local_level) = stage.load()?;
                if let Some(script) = script {
                    script.check(&world.level().scene)?;
                }
                Ok((Link::solo(world, &player.name, script), local_level))
            }
            Self::Host(stage, options) => {
                let (world, local_level) = stage.load()?;
                let hosting = Hosting::start(world.clone(), &options)?;
                link::print_invite(&hosting);
                Ok((Link::host(hosting, world, &player.name)?, local_level))
            }
            Self::Join(invite) => {
                exit::eprint(format!("Joining {}...", invite.address));
                Ok((Link::join(&invite, &player.name, player.seat_key())?, None))
            }
        }
    }

    fn start(
        self,
        player: &PlayerSetup,
        script: Option<&Script>,
        progress: &Progress,
    ) -> Result<StartedGame, AnyError> {
        let is_backdrop = matches!(self, Self::Title);
        let (link, local_level) = self.connect(player, script)?;
        link.with(|client, _| {
            client.set_loadout(player.loadout);
            // Online, a script can press buttons, but the host decides where the player spawns.
            if link.is_online()
                && let Some(script) = script
            {
                client.play_script(link::script_controls(script));
            }
            if !is_backdrop && let Some(temper) = player.bot {
                client.set_autopilot(Bot::new(BOT_SEED, temper));
            }
        });
        let mut reminder = WaitReminder::default();
        let mut session = Session::begin(link, |waiting, now| {
            *progress.waiting() = waiting;
            if let Some(waiting) = reminder.poll(waiting, now) {
                exit::eprint(waiting);
            }
            !progress.is_cancelled.load(Ordering::Relaxed)
        })?;
        session.is_backdrop = is_backdrop;
        Ok(StartedGame {
            session,
            local_level,
        })
    }
}
