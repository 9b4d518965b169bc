//! The sandbox's navigation bot, which finds a path to wherever it is sent.
//!
//! It shows a designer what the pathfinder makes of a scene. It exists only in this window: it is no part
//! of the simulation, and other players do not see it.

mod overlay;

use std::sync::Arc;
use std::thread::JoinHandle;

use anydown::collision::{Collision, Ray};
use anydown::motion::{Character, ControllerKind};
use anydown::nav::{Agent, AgentId, Follower, Navigation, Route, Status, Toll};
use anydown::{Invalid, Level, glam};
use anydown_rapier::{ActorId, Physics};
use bevy::prelude::*;
use bevy_anydown::NavigationLines;
use hullfall_net::PlayerView;
use hullfall_sim::PlayerId;
use hullfall_sim::tuning::{self, DT};

use crate::base::FramePhase;
use crate::camera::View;
use crate::input::InputState;
use crate::session::{LocalBot, Session};

/// The length of the raycast that picks the bot's goal, in metres.
const MAX_GOAL_DISTANCE: f32 = 2000.0;
/// The most scene time that the bot simulates in one frame to catch up, in seconds.
const MAX_CATCH_UP: f64 = 30.0;

pub(super) fn plugin(app: &mut App) {
    app.init_gizmo_group::<overlay::RouteGizmos>()
        .add_systems(Startup, overlay::configure_gizmos)
        .add_systems(
            Update,
            (handle_input, simulate).chain().in_set(FramePhase::Follow),
        )
        .add_systems(
            Update,
            (
                overlay::draw.in_set(FramePhase::DrawWorld),
                overlay::draw_legend
                    .after(FramePhase::DrawTools)
                    .before(FramePhase::DrawHud),
            ),
        );
}

/// A level's navigation data, and the bot's kind of agent in it.
struct NavData {
    navigation: Navigation,
    agent: AgentId,
}

impl NavData {
    fn build(level: &Level, time: f64) -> Result<Self, Invalid> {
        let mut navigation = Navigation::new(level, time)?;
        let agent =
            navigation.add_agent(level, Agent::shifter().settings(tuning::player()), time)?;
        Ok(Self { navigation, agent })
    }
}

/// What is drawn besides the bot's route.
#[derive(Clone, Copy, Default, PartialEq)]
enum DebugView {
    #[default]
    Off,
    Mesh,
    MeshAndVoxels,
}

impl DebugView {
    fn next(self) -> Self {
        match self {
            Self::Off => Self::Mesh,
            Self::Mesh => Self::MeshAndVoxels,
            Self::MeshAndVoxels => Self::Off,
        }
    }
}

#[derive(Resource, Default)]
pub(crate) struct NavBot {
    debug_view: DebugView,
    /// The level whose navigation data is built or being built. None is built until it is needed.
    level: Option<Arc<Level>>,
    build_thread: Option<JoinHandle<Result<NavData, Invalid>>>,
    nav_data: Option<Result<NavData, Invalid>>,
    /// A goal that is waiting for the navigation data.
    pending_goal: Option<glam::Vec3>,
    bot: Option<Bot>,
    lines: NavigationLines,
}

impl NavBot {
    /// Creates the tool with the bot on its way to `goal`. It blocks while the navigation data is built.
    pub(crate) fn with_goal(goal: glam::Vec3, session: &Session) -> Self {
        Self {
            debug_view: DebugView::Mesh,
            level: Some(session.original_level().clone()),
            nav_data: Some(NavData::build(session.original_level(), 0.0)),
            pending_goal: Some(goal),
            ..default()
        }
    }
}

/// The bot's character, in a physics world of its own.
struct Bot {
    physics: Physics,
    actor: ActorId,
    follower: Follower,
    /// The scene time up to which the bot has been simulated, in seconds.
    time: f64,
}

impl Bot {
    /// Spawns a bot where the player is. It avoids the scene's kill zones.
    fn spawn(agent: AgentId, session: &Session) -> Self {
        let player = session.local_actor().character;
        let time = session.time();
        let mut physics = session.arena().fresh_physics();
        let character = Character::new(player.position, player.facing);
        let actor = physics
            .add_actor(ControllerKind::Walker, tuning::player(), character)
            .expect("the tuning has been checked");
        let mut follower = Follower::new(agent, player.position);
        for trigger in &session.original_level().scene.triggers {
            if trigger.tag == "kill" {
                let pose = trigger.placement.at_time(time).pose;
                let toll = Toll::new(trigger.shape.clone(), pose, f32::INFINITY);
                follower.request.tolls.push(toll);
            }
        }
        follower.request.partial = true;
        Self {
            physics,
            actor,
            follower,
            time,
        }
    }

    fn route(&self) -> Option<&Route> {
        self.follower.route().map(|(route, _)| route)
    }

    /// Describes the bot as a player, so that it is drawn like one.
    fn as_player(&self, id: PlayerId, level: &Level) -> PlayerView {
        let actor = &self.physics[self.actor];
        let powers = actor.character.powers;
        PlayerView {
            id,
            spawn_count: 0,
            actor: actor.clone(),
            power: powers.active(),
            posed_move: None,
            anchor: powers.anchor(&level.world, self.time),
        }
    }
}

/// Handles the tool's keys, and builds the navigation data when it is first needed.
fn handle_input(
    input: Res<InputState>,
    session: Res<Session>,
    view: Res<View>,
    mut tool: ResMut<NavBot>,
) {
    let level = session.original_level();
    let has_level_changed = tool
        .level
        .as_ref()
        .is_some_and(|old| !Arc::ptr_eq(old, level));
    if has_level_changed {
        *tool = NavBot {
            debug_view: tool.debug_view,
            ..default()
        };
    }
    if input.cycle_nav_view_pressed {
        tool.debug_view = tool.debug_view.next();
    }
    if input.send_bot_pressed {
        let ray = Ray::new(
            view.position().to_array(),
            view.rig.aim(),
            MAX_GOAL_DISTANCE,
        );
        tool.pending_goal = level.world.cast(&ray, session.time()).map(|hit| hit.point);
    }
    let needs_nav_data = tool.pending_goal.is_some() || tool.debug_view != DebugView::Off;
    if needs_nav_data && tool.level.is_none() {
        tool.level = Some(level.clone());
        let level = level.clone();
        let time = session.time();
        tool.build_thread = Some(std::thread::spawn(move || NavData::build(&level, time)));
    }
    if let Some(thread) = tool.build_thread.take_if(|thread| thread.is_finished()) {
        tool.nav_data = thread.join().ok();
    }
}

/// Returns the highest player ID that no real player has.
fn unused_player_id(session: &Session) -> Option<PlayerId> {
    let is_taken = |id: PlayerId| {
        id == session.local_id() || session.status.roster.iter().any(|(taken, _)| *taken == id)
    };
    PlayerId::all().filter(|&id| !is_taken(id)).last()
}

/// Steps the bot at the fixed tick rate until it has passed this frame's time, and gives it to the session to show.
fn simulate(mut tool: ResMut<NavBot>, mut session: ResMut<Session>) {
    let tool = &mut *tool;
    let level = session.original_level().clone();
    let now = session.time();
    let mut local_bot = session.local_bot.take();
    let Some(Ok(NavData { navigation, agent })) = &mut tool.nav_data else {
        return;
    };
    if let Some(goal) = tool.pending_goal.take() {
        // A bot that is stuck starts again from the player.
        tool.bot
            .take_if(|bot| bot.follower.status() == Status::Unreachable);
        let bot = tool.bot.get_or_insert_with(|| Bot::spawn(*agent, &session));
        bot.follower.request.to = goal;
    }
    let (Some(bot), Some(id)) = (&mut tool.bot, unused_player_id(&session)) else {
        return;
    };
    bot.time = bot.time.max(now - MAX_CATCH_UP);
    let others = [session.local_actor().character.position];
    while bot.time < now {
        let surroundings = level.surroundings(bot.time, DT);
        let character = &bot.physics[bot.actor].character;
        let input = bot
            .follower
            .input(navigation, &level, character, &surroundings, &others);
        bot.physics[bot.actor].input = input;
        let earlier = bot.as_player(id, &level);
        bot.physics.step(&level, bot.time, DT);
        bot.time += DT;
        local_bot = Some(LocalBot {
            earlier,
            later: bot.as_player(id, &level),
            blend: 0.0,
        });
    }
    if let Some(local_bot) = &mut local_bot {
        local_bot.blend = (1.0 - (bot.time - now) / DT) as f32;
    }
    session.local_bot = local_bot;
}
