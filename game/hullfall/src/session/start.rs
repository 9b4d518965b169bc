//! Starting a game, from the command line or from the menu.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use anydown::Scene;
use anydown::formats::{Problem, Script};
use bevy::prelude::*;
use bevy_anydown::{CurrentLevel, LevelWatcher};
use hullfall_net::{HeistOptions, HostOptions, Hosting, Invite, Reminder, SeatKey, Waiting, World};
use hullfall_sim::heist::{Contract, Loadout};

use crate::exit::eprint;
use crate::inspector::Inspector;
use crate::link::{self, Link};
use crate::menu::{Menu, Page};
use crate::saves::Saves;
use crate::scout::Scout;
use crate::session::Session;
use crate::view::View;
use crate::{Failure, Phase};

/// Which `spheres` are behind the menu.
const BACKDROP_SEED: u64 = 2;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, finish.before(Phase::Listen));
}

/// What to play.
#[derive(Clone, Debug)]
pub(crate) enum Stage {
    /// A path or a name, and a seed.
    Scene(PathBuf, u64),
    Heist(Contract),
}

#[derive(Clone, Debug)]
pub(crate) enum Start {
    Title,
    Alone(Stage),
    Host(Stage, HostOptions),
    Join(Invite),
}

/// What the command line said, for games that are started from the menu.
#[derive(Resource)]
pub(crate) struct Defaults {
    pub(crate) heist: HeistOptions,
    pub(crate) host: HostOptions,
    /// It counts for the first heist.
    pub(crate) seed: Option<u64>,
    pub(crate) bot: Option<hullfall_net::Temper>,
    /// The name to play under in place of the profile's, until another is typed in the menu.
    pub(crate) name: Option<String>,
}

/// Who is playing.
pub(crate) struct Player {
    name: String,
    loadout: Loadout,
    bot: Option<hullfall_net::Temper>,
    /// The folder of their profile.
    profile: PathBuf,
}

impl Player {
    pub(crate) fn new(name: String, saves: &Saves, bot: Option<hullfall_net::Temper>) -> Self {
        Self {
            name,
            loadout: saves.stash().loadout(),
            bot,
            profile: saves.store.folder().to_owned(),
        }
    }

    /// A bot has a key of its own, so that it never sits in the player's seat.
    fn seat_key(&self) -> SeatKey {
        if self.bot.is_some() {
            return SeatKey::random();
        }
        SeatKey::claim(&self.profile, &self.name).unwrap_or_else(|problem| {
            eprint(format!("warning: {problem}"));
            SeatKey::random()
        })
    }
}

/// What the menu and the thread that is starting a game tell each other.
#[derive(Default)]
pub(crate) struct Status {
    waiting: Mutex<Option<Waiting>>,
    is_cancelled: AtomicBool,
}

/// A game that has begun, with the level and its path if they are this machine's own.
pub(crate) struct Started(pub(crate) Session, Option<(PathBuf, CurrentLevel)>);

/// A game that is being started. Removing this gives up the wait.
#[derive(Resource)]
pub(crate) struct Starting {
    thread: Option<JoinHandle<Result<Started, String>>>,
    status: Arc<Status>,
}

impl Drop for Starting {
    fn drop(&mut self) {
        self.status.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Defaults {
    pub(crate) fn contract(&mut self) -> Contract {
        self.heist.contract(self.seed.take())
    }
}

impl Stage {
    fn load(self) -> Result<(World, Option<(PathBuf, CurrentLevel)>), Failure> {
        let (path, seed) = match self {
            Self::Heist(contract) => return Ok((World::heist(contract)?, None)),
            Self::Scene(path, seed) => (path, seed),
        };
        if let Some(world) = World::generate_unless_file(&path, seed) {
            return Ok((world?, None));
        }
        let level = CurrentLevel::load(&path)?;
        level
            .warnings()
            .iter()
            .for_each(|warning: &Problem| eprint(format!("warning: {warning}")));
        Ok((
            World::new(level.level().clone(), level.bundle().clone()),
            Some((path, level)),
        ))
    }
}

impl Start {
    /// Waits until there is something to draw.
    pub(crate) fn now(
        self,
        player: &Player,
        script: Option<&Script>,
        status: &Status,
    ) -> Result<Started, Failure> {
        let is_backdrop = matches!(self, Self::Title);
        let alone = |stage: Stage| {
            stage
                .load()
                .map(|(world, own)| (Link::solo(world, &player.name, script), own))
        };
        let (link, own) = match self {
            Self::Title => alone(Stage::Scene("spheres".into(), BACKDROP_SEED))?,
            Self::Alone(stage) => alone(stage)?,
            Self::Host(stage, options) => {
                let (world, own) = stage.load()?;
                let hosting = Hosting::start(world.clone(), &options)?;
                eprint(format!(
                    "Your friends join with: hullfall join {}",
                    hosting.invite()
                ));
                (Link::host(hosting, world, &player.name)?, own)
            }
            Self::Join(invite) => {
                eprint(format!("Joining {}...", invite.address));
                (Link::join(&invite, &player.name, player.seat_key())?, None)
            }
        };
        let is_online = link.is_online();
        link.with(|client, _| {
            client.outfit(player.loadout);
            // Online, a script can press buttons, but the host decides where a player begins.
            script
                .filter(|_| is_online)
                .into_iter()
                .for_each(|script| client.follow_script(link::controls_of(script)));
            player
                .bot
                .filter(|_| !is_backdrop)
                .into_iter()
                .for_each(|temper| client.hand_to(hullfall_net::Bot::new(1, temper)));
        });
        let mut reminder = Reminder::default();
        let mut session = Session::begin(link, |waiting, now| {
            *status
                .waiting
                .lock()
                .unwrap_or_else(PoisonError::into_inner) = waiting;
            if let Some(waiting) = reminder.due(waiting, now) {
                eprint(waiting);
            }
            !status.is_cancelled.load(Ordering::Relaxed)
        })?;
        session.is_backdrop = is_backdrop;
        Ok(Started(session, own))
    }

    /// Starts it on another thread, while the window goes on.
    pub(crate) fn soon(self, player: Player) -> Starting {
        let status = Arc::new(Status::default());
        let shared = status.clone();
        let start = move || {
            self.now(&player, None, &shared)
                .map_err(|failure| failure.to_string())
        };
        Starting {
            thread: Some(std::thread::spawn(start)),
            status,
        }
    }
}

impl Started {
    /// Makes it the game that the window shows. Whatever was being played is left.
    pub(crate) fn install(self, world: &mut bevy::prelude::World) {
        let Self(session, own) = self;
        world.remove_resource::<LevelWatcher>();
        world.insert_resource(Inspector::new(own.as_ref()));
        match own {
            Some((path, level)) => {
                world.insert_resource(LevelWatcher::new(path, &level));
                world.insert_resource(level);
            }
            // A chain is streamed, and a guest's level is set when it is first played.
            None => CurrentLevel::new(Scene::default())
                .into_iter()
                .for_each(|empty| world.insert_resource(empty)),
        }
        world.insert_resource(Menu::new(session.is_backdrop.then_some(Page::Title)));
        world.insert_resource(View::new(None, &session));
        world.insert_resource(Scout::default());
        world.insert_resource(session);
    }
}

fn finish(world: &mut bevy::prelude::World) {
    let Some(mut starting) = world.get_resource_mut::<Starting>() else {
        return;
    };
    let Some(thread) = starting.thread.take_if(|thread| thread.is_finished()) else {
        let waiting = *starting
            .status
            .waiting
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        return world.resource_mut::<Menu>().show_wait(waiting);
    };
    world.remove_resource::<Starting>();
    match thread.join() {
        Ok(Ok(started)) => started.install(world),
        Ok(Err(problem)) => world.resource_mut::<Menu>().fail(problem),
        Err(_) => world
            .resource_mut::<Menu>()
            .fail("The game could not be started.".into()),
    }
}
