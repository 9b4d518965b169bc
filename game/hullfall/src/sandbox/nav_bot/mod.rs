//! The sandbox's bot, which goes where it is sent. It shows a designer what the planner makes of a
//! scene, so it lives in this window alone: it is no part of the game, and nobody else sees it.

mod overlay;

use std::sync::Arc;
use std::thread::JoinHandle;

use anydown::collision::{Collision, Ray};
use anydown::motion::{Character, ControllerKind};
use anydown::nav::{Agent, AgentId, Follower, Navigation, Status, Toll};
use anydown::{Invalid, Level, glam};
use anydown_rapier::{ActorId, Physics};
use bevy::prelude::*;
use hullfall_net::Figure;
use hullfall_sim::PlayerId;
use hullfall_sim::tuning::{self, DT};

use crate::Phase;
use crate::controls::Controls;
use crate::session::Session;
use crate::view::View;

/// Metres within which a spot can be pointed at.
const SIGHT: f32 = 2000.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, overlay::spawn)
        .add_systems(Update, (listen, run).chain().in_set(Phase::Follow))
        .add_systems(
            Update,
            (
                overlay::draw.in_set(Phase::Draw),
                overlay::describe
                    .in_set(Phase::Write)
                    .before(crate::menu::draw),
            ),
        );
}

type Measured = Result<(Navigation, AgentId), Invalid>;

/// What is drawn besides the bot's route.
#[derive(Clone, Copy, Default, PartialEq)]
enum Showing {
    #[default]
    Nothing,
    Surfaces,
    Voxels,
}

struct Bot {
    physics: Physics,
    actor: ActorId,
    follower: Follower,
    /// Seconds of scene time that it has reached.
    time: f64,
}

#[derive(Resource, Default)]
pub(crate) struct Scout {
    showing: Showing,
    /// The level that is being measured, or has been. Nothing is until it is asked for.
    level: Option<Arc<Level>>,
    measuring: Option<JoinHandle<Measured>>,
    measured: Option<Measured>,
    /// A goal that waits for the measuring.
    order: Option<glam::Vec3>,
    bot: Option<Bot>,
}

fn measure(level: &Level, time: f64) -> Measured {
    let mut navigation = Navigation::new(level, time)?;
    let agent = navigation.add_agent(level, Agent::shifter().settings(tuning::player()), time)?;
    Ok((navigation, agent))
}

impl Scout {
    /// With a `goal`, this waits until the level has been measured.
    pub(crate) fn new(goal: Option<glam::Vec3>, session: &Session) -> Self {
        goal.map_or_else(Self::default, |goal| Self {
            showing: Showing::Surfaces,
            level: Some(session.level().clone()),
            measured: Some(measure(session.level(), 0.0)),
            order: Some(goal),
            ..default()
        })
    }

    fn navigation(&self) -> Option<&Navigation> {
        self.measured
            .as_ref()?
            .as_ref()
            .ok()
            .map(|(navigation, _)| navigation)
    }
}

impl Bot {
    fn new(agent: AgentId, session: &Session) -> Self {
        let (mut physics, player) = (session.arena().fresh_physics(), session.player().character);
        let character = Character::new(player.position, player.facing);
        let actor = physics
            .add_actor(ControllerKind::Walker, tuning::player(), character)
            .expect("the tuning has been checked");
        let (mut follower, time) = (Follower::new(agent, player.position), session.time());
        let deadly = session
            .level()
            .scene
            .triggers
            .iter()
            .filter(|trigger| trigger.tag == "kill");
        follower.request.tolls.extend(deadly.map(|zone| {
            Toll::new(
                zone.shape.clone(),
                zone.placement.at_time(time).pose,
                f32::INFINITY,
            )
        }));
        follower.request.partial = true;
        Self {
            physics,
            actor,
            follower,
            time,
        }
    }

    fn figure(&self, id: PlayerId, level: &Level) -> Figure {
        let (actor, powers) = (
            self.physics[self.actor].clone(),
            self.physics[self.actor].character.powers,
        );
        Figure {
            id,
            life: 0,
            actor,
            power: powers.active(),
            anchor: powers.anchor(&level.world, self.time),
        }
    }
}

fn listen(
    controls: Res<Controls>,
    (session, view): (Res<Session>, Res<View>),
    mut scout: ResMut<Scout>,
) {
    let level = session.level();
    if scout
        .level
        .as_ref()
        .is_some_and(|old| !Arc::ptr_eq(old, level))
    {
        *scout = Scout {
            showing: scout.showing,
            ..default()
        };
    }
    if controls.changes_survey {
        scout.showing = match scout.showing {
            Showing::Nothing => Showing::Surfaces,
            Showing::Surfaces => Showing::Voxels,
            Showing::Voxels => Showing::Nothing,
        };
    }
    if controls.sends_bot {
        let sight = Ray::new(view.eye.translation.to_array(), view.rig.aim(), SIGHT);
        scout.order = level
            .world
            .cast(&sight, session.time())
            .map(|hit| hit.point);
    }
    if scout.level.is_none() && (scout.order.is_some() || scout.showing != Showing::Nothing) {
        let (shared, time) = (level.clone(), session.time());
        (scout.level, scout.measuring) = (
            Some(level.clone()),
            Some(std::thread::spawn(move || measure(&shared, time))),
        );
    }
    if let Some(thread) = scout.measuring.take_if(|thread| thread.is_finished()) {
        scout.measured = thread.join().ok();
    }
}

fn run(mut scout: ResMut<Scout>, mut session: ResMut<Session>) {
    let (
        Scout {
            measured,
            order,
            bot,
            ..
        },
        level,
        now,
    ) = (&mut *scout, session.level().clone(), session.time());
    let mut shown = session.scout.take().map(|(figures, _)| figures);
    let Some(Ok((navigation, agent))) = measured else {
        return;
    };
    if let Some(goal) = order.take() {
        // One that has lost its way begins again from the player.
        bot.take_if(|bot| bot.follower.status() == Status::Unreachable);
        bot.get_or_insert_with(|| Bot::new(*agent, &session))
            .follower
            .request
            .to = goal;
    }
    let seat = PlayerId::all()
        .filter(|&seat| {
            session.roster.iter().all(|(taken, _)| *taken != seat) && seat != session.me().id
        })
        .last();
    let Some((bot, seat)) = bot.as_mut().zip(seat) else {
        return;
    };
    bot.time = bot.time.max(now - 30.0);
    while bot.time < now {
        let (around, others) = (
            level.surroundings(bot.time, DT),
            [session.player().character.position],
        );
        bot.physics[bot.actor].input = bot.follower.input(
            navigation,
            &level,
            &bot.physics[bot.actor].character,
            &around,
            &others,
        );
        let earlier = bot.figure(seat, &level);
        bot.physics.step(&level, bot.time, DT);
        bot.time += DT;
        shown = Some([earlier, bot.figure(seat, &level)]);
    }
    session.scout = shown.map(|figures| (figures, (1.0 - (bot.time - now) / DT) as f32));
}
