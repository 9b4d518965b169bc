//! Hover cars and ships as entities, which actors mount and drive.
//!
//! Each tick, once the level has been gathered, the components' states are copied into a [`Fleet`].
//! That moves the level's frames, and the results are written back to the components, their
//! transforms and their drivers.

use std::collections::BTreeMap;

use anydown::motion::Button;
use anydown::space::{FrameId, Moving};
use anydown::vehicle::{Controls, Fleet, VehicleSettings, VehicleState};
use anydown::{Invalid, Placement, Pose, Warp};
use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;

use crate::frame::Frames;
use crate::level_root::LevelPart;
use crate::world::is_time_passing;
use crate::{Actor, AnydownSystems, GravityWorld, LevelFrame, ToBevy};

pub(crate) fn plugin(app: &mut App) {
    let after_gather = (place_new_vehicles, step_vehicles, write_transforms)
        .chain()
        .after(crate::gather::gather)
        .after(crate::actor::begin_tick)
        .run_if(is_time_passing)
        .in_set(AnydownSystems::Gather);
    app.init_resource::<VehicleFleet>()
        .add_observer(add_frame)
        .add_systems(FixedPostUpdate, after_gather);
}

/// A hover car or a ship. The entity's children are its solids, its deck gravity and its cabin.
///
/// A vehicle starts at its entity's `Transform`, and writes that `Transform` from then on. Its
/// parent, if it has one, must not move, and its hull is not scaled. An [`Actor`] who presses `Mount` beside it drives it.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
#[non_exhaustive]
pub struct Vehicle {
    /// The vehicle's state. Change it to push the vehicle. [`WarpFrame`](crate::WarpFrame) teleports it.
    pub state: VehicleState,
    /// Controls that apply in place of any driver's input, until you change them.
    pub controls: Option<Controls>,
    definition: anydown::vehicle::Vehicle,
    /// The state before the last tick, or `None` until the vehicle has been put at its start.
    previous: Option<VehicleState>,
}

impl Vehicle {
    /// Creates a vehicle. Its name must differ from that of every other vehicle and frame.
    ///
    /// # Errors
    /// Fails if a setting is invalid.
    pub fn new(name: &str, settings: VehicleSettings) -> Result<Self, Invalid> {
        anydown::vehicle::Vehicle::new(name, Placement::default(), settings).map(Self::of)
    }

    pub(crate) fn of(definition: anydown::vehicle::Vehicle) -> Self {
        Self {
            state: VehicleState::default(),
            controls: None,
            definition,
            previous: None,
        }
    }

    /// Returns the vehicle's name, frame and settings, and its methods for mounting from a script.
    pub fn definition(&self) -> &anydown::vehicle::Vehicle {
        &self.definition
    }

    /// Returns the state `fraction` of the way through the last tick, or `None` before the first.
    pub(crate) fn interpolated(&self, fraction: f32) -> Option<VehicleState> {
        Some(self.previous?.toward(&self.state, fraction))
    }

    fn is_placed(&self) -> bool {
        self.previous.is_some()
    }

    /// Replaces the state, with nothing to interpolate from.
    fn rewind(&mut self, state: VehicleState) {
        self.state = state;
        self.previous = Some(state);
    }
}

/// The fleet that steps the vehicles. Between ticks, their components hold the state.
#[derive(Resource, Default)]
struct VehicleFleet(Fleet);

/// Makes the entity of a new vehicle a frame.
fn add_frame(inserted: On<Insert, Vehicle>, vehicles: Query<&Vehicle>, mut commands: Commands) {
    if let Ok(vehicle) = vehicles.get(inserted.entity) {
        let frame = LevelFrame(vehicle.definition.frame());
        commands.entity(inserted.entity).try_insert(frame);
    }
}

/// Starts each new vehicle at its entity, or at its place in the level that spawned it.
fn place_new_vehicles(
    mut vehicles: Query<(Entity, &mut Vehicle, Option<&LevelPart>)>,
    frames: Frames,
    world: Res<GravityWorld>,
) {
    for (entity, mut vehicle, part) in &mut vehicles {
        if vehicle.is_placed() {
            continue;
        }
        let Some(base) = frames.get(part.map_or(entity, |part| part.root)) else {
            continue;
        };
        let start = vehicle.definition.start(world.time);
        let position = base.scale.point(start.pose.position);
        let mut state = vehicle.state;
        state.teleport(Moving {
            pose: base.pose.then(&Pose::new(position, start.pose.rotation)),
            velocity: state.velocity + base.pose.rotation * start.velocity,
            spin: state.spin + base.pose.rotation * start.spin,
        });
        vehicle.rewind(state);
    }
}

fn step_vehicles(
    mut vehicles: Query<&mut Vehicle>,
    mut actors: Query<&mut Actor>,
    mut fleet: ResMut<VehicleFleet>,
    mut world: ResMut<GravityWorld>,
) {
    let fleet = &mut fleet.0;
    if vehicles.is_empty() && fleet.vehicles().is_empty() {
        return;
    }
    copy_into(fleet, &vehicles);
    let GravityWorld {
        level, time, dt, ..
    } = &mut *world;
    for mut actor in &mut actors {
        let mut input = actor.input;
        if actor.authority.is_shown() {
            input.pressed.set(Button::Mount, false);
        }
        let settings = *actor.settings();
        let refusal = fleet.drive(&mut actor.character, &input, &settings, level, *time);
        actor.events.extend(&refusal);
    }
    for vehicle in &vehicles {
        if let Some(controls) = vehicle.controls {
            fleet.set_controls(vehicle.definition.frame(), controls);
        }
    }
    fleet.step(level, *time, *dt);

    for mut vehicle in &mut vehicles {
        if let Some(&state) = fleet.state(vehicle.definition.frame()) {
            vehicle.previous = Some(std::mem::replace(&mut vehicle.state, state));
        }
    }
    for mut actor in &mut actors {
        let actor = &mut *actor;
        let settings = *actor.settings();
        let surroundings = world.surroundings().channel(actor.channel.as_deref());
        let events = fleet.carry(&mut actor.character, &settings, &surroundings);
        actor.events.extend(events.iter());
    }
}

/// Makes `fleet` hold exactly the vehicles that have been placed, in their present states.
fn copy_into(fleet: &mut Fleet, vehicles: &Query<&mut Vehicle>) {
    let placed = || vehicles.iter().filter(|vehicle| vehicle.is_placed());
    let find_stale = |fleet: &Fleet| -> Option<FrameId> {
        let is_stale = |old: &&_| !placed().any(|vehicle| vehicle.definition == **old);
        Some(fleet.vehicles().iter().find(is_stale)?.frame())
    };
    while let Some(stale) = find_stale(fleet) {
        fleet.remove(stale);
    }
    for vehicle in placed() {
        match fleet.state_mut(vehicle.definition.frame()) {
            Some(state) => *state = vehicle.state,
            None => fleet.add(vehicle.definition.clone(), vehicle.state),
        }
    }
}

/// Writes each vehicle's pose to its `Transform`.
fn write_transforms(
    vehicles: Query<(Entity, &Vehicle, Option<&ChildOf>)>,
    mut params: ParamSet<(TransformHelper, Query<&mut Transform>)>,
) {
    for (entity, vehicle, child_of) in &vehicles {
        let mut local = vehicle.state.pose.to_bevy();
        if let Some(child_of) = child_of
            && let Ok(parent) = params.p0().compute_global_transform(child_of.parent())
        {
            local = GlobalTransform::from(local).reparented_to(&parent);
        }
        if let Ok(mut transform) = params.p1().get_mut(entity)
            && vehicle.is_placed()
            && local.is_finite()
        {
            let scale = transform.scale;
            transform.set_if_neq(local.with_scale(scale));
        }
    }
}

/// Returns a fleet of the vehicles in their present states.
pub(crate) fn fleet_of(world: &mut World) -> Result<Fleet> {
    world.run_system_cached(place_new_vehicles)?;
    let mut fleet = Fleet::default();
    for vehicle in world.query::<&Vehicle>().iter(world) {
        if vehicle.is_placed() {
            fleet.add(vehicle.definition.clone(), vehicle.state);
        }
    }
    Ok(fleet)
}

/// Takes along the vehicles that `warp` moves, after a tick of `dt` seconds.
pub(crate) fn carry_vehicles(world: &mut World, warp: &Warp<'_>, dt: f32) {
    for mut vehicle in world.query::<&mut Vehicle>().iter_mut(world) {
        if warp.moves_frame(vehicle.definition.frame()) {
            vehicle.state.transfer(warp.transfer());
            if let Some(previous) = &mut vehicle.previous {
                previous.transfer(&warp.transfer().earlier(dt));
            }
        }
    }
}

/// Returns the state of each vehicle, for a snapshot.
pub(crate) fn save(world: &mut World) -> BTreeMap<FrameId, VehicleState> {
    world
        .run_system_cached(place_new_vehicles)
        .expect("its parameters are always valid");
    let mut vehicles = world.query::<&Vehicle>();
    let entry = |vehicle: &Vehicle| (vehicle.definition.frame(), vehicle.state);
    vehicles.iter(world).map(entry).collect()
}

/// Puts the vehicles back in the states from [`save`]. Returns how many of them do not exist.
pub(crate) fn restore(world: &mut World, states: &BTreeMap<FrameId, VehicleState>) -> usize {
    let mut missing = states.len();
    for mut vehicle in world.query::<&mut Vehicle>().iter_mut(world) {
        if let Some(&state) = states.get(&vehicle.definition.frame()) {
            vehicle.rewind(state);
            missing = missing.saturating_sub(1);
        }
    }
    world
        .run_system_cached(write_transforms)
        .expect("its parameters are always valid");
    missing
}
