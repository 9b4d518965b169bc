//! Starting a game, from the command line or from the menu.

use std::path::PathBuf;
use std::thread::JoinHandle;

use anydown::Scene;
use anydown::formats::{Problem, Script};
use bevy::prelude::*;
use bevy_anydown::{CurrentLevel, LevelWatcher};
use hullfall_net::{HeistOptions, HostOptions, Hosting, Invite, World};
use hullfall_sim::heist::{Contract, Loadout};

use crate::inspector::Inspector;
use crate::link::{self, Link};
use crate::menu::{Menu, Page};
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
}

/// Who is playing.
pub(crate) struct Player {
    pub(crate) name: String,
    pub(crate) loadout: Loadout,
    pub(crate) bot: Option<hullfall_net::Temper>,
}

/// A game that has begun, with the level and its path if they are this machine's own.
pub(crate) struct Started(pub(crate) Session, Option<(PathBuf, CurrentLevel)>);

#[derive(Resource)]
pub(crate) struct Starting(JoinHandle<Result<Started, String>>);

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
        level.warnings().iter().for_each(|warning: &Problem| eprintln!("warning: {warning}"));
        Ok((World::new(level.level().clone(), level.bundle().clone()), Some((path, level))))
    }
}

impl Start {
    /// Waits until there is something to draw.
    pub(crate) fn now(self, player: &Player, script: Option<&Script>) -> Result<Started, Failure> {
        let is_backdrop = matches!(self, Self::Title);
        let alone =
            |stage: Stage| stage.load().map(|(world, own)| (Link::solo(world, &player.name, script), own));
        let (link, own) = match self {
            Self::Title => alone(Stage::Scene("spheres".into(), BACKDROP_SEED))?,
            Self::Alone(stage) => alone(stage)?,
            Self::Host(stage, options) => {
                let (world, own) = stage.load()?;
                let hosting = Hosting::start(world.clone(), &options)?;
                eprintln!("Your friends join with: hullfall join {}", hosting.invite());
                (Link::host(hosting, world, &player.name)?, own)
            }
            Self::Join(invite) => {
                eprintln!("Joining {}...", invite.address);
                (Link::join(&invite, &player.name)?, None)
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
        let mut session = Session::begin(link)?;
        session.is_backdrop = is_backdrop;
        Ok(Started(session, own))
    }

    /// Starts it on another thread, while the window goes on.
    pub(crate) fn soon(self, player: Player) -> Starting {
        Starting(std::thread::spawn(move || self.now(&player, None).map_err(|failure| failure.to_string())))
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
            None => {
                CurrentLevel::new(Scene::default()).into_iter().for_each(|empty| world.insert_resource(empty))
            }
        }
        world.insert_resource(Menu::new(session.is_backdrop.then_some(Page::Title)));
        world.insert_resource(View::new(None, &session));
        world.insert_resource(Scout::default());
        world.insert_resource(session);
    }
}

fn finish(world: &mut bevy::prelude::World) {
    if !world.get_resource::<Starting>().is_some_and(|starting| starting.0.is_finished()) {
        return;
    }
    match world.remove_resource::<Starting>().map(|starting| starting.0.join()) {
        Some(Ok(Ok(started))) => started.install(world),
        Some(Ok(Err(problem))) => world.resource_mut::<Menu>().fail(problem),
        _ => world.resource_mut::<Menu>().fail("The game could not be started.".into()),
    }
}
