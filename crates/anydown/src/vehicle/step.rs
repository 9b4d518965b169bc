//! One tick of a vehicle, which runs its [substeps](super::substep) in the rest frame of the planet or
//! the ship that carries it.

use glam::Vec3;

use super::outcome::Outcome;
use super::rigid_body::RigidBody;
use super::substep::Substep;
use super::{Controls, Vehicle, VehicleState, anchor};
use crate::field::Query;
use crate::motion::{RestFrame, Surroundings};
use crate::space::{MAX_RANGE, Moving};

impl Vehicle {
    /// Advances `state` by one tick, without allocating. `controls` is `None` if nobody drives.
    ///
    /// The collision in `surroundings` must leave out the vehicle's own solids, as `Level::outside`
    /// does. Its own gravity is left out for you. A tick of zero length does nothing.
    pub fn step(
        &self,
        state: &mut VehicleState,
        controls: Option<&Controls>,
        surroundings: &Surroundings<'_>,
    ) {
        self.advance(state, controls, surroundings);
    }

    pub(super) fn advance(
        &self,
        state: &mut VehicleState,
        controls: Option<&Controls>,
        surroundings: &Surroundings<'_>,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        if !state.sanitize() || !surroundings.has_valid_time() {
            return outcome;
        }
        state.has_driver = controls.is_some();
        state.impact = 0.0;
        anchor::release(self, state, surroundings);
        let mut controls = controls.map(Controls::sanitized).unwrap_or_default();
        let mut body = RigidBody::new(self, &state.moving());
        let query = self.query(body.center(), surroundings.time);
        let frame = RestFrame::at(surroundings.gravity, query, surroundings.dt);
        if let Some(frame) = &frame {
            body.velocity = frame.enter(body.velocity);
            body.spin -= frame.carry().spin;
            if let Some(target) = &mut controls.target_velocity {
                *target -= frame.carry().velocity;
            }
        }

        let plane_lock = (surroundings.plane_lock).map(|lock| lock.at(surroundings.gravity, query));
        let mut run = |local: &Surroundings<'_>| {
            let mut substep = Substep {
                vehicle: self,
                body: body.locked(plane_lock),
                controls,
                has_driver: state.has_driver,
                collision: local.collision,
                gravity: Vec3::ZERO,
                time: local.time,
                dt: 0.0,
            };
            substep.run_tick(state, local, &mut outcome);
            substep.body
        };
        let end = match &frame {
            Some(frame) => frame.with_view(surroundings, run),
            None => run(surroundings),
        };
        let travel = end.travel + end.lever(Vec3::ZERO) - body.lever(Vec3::ZERO);
        write_back(state, &end.frame(), travel, frame, surroundings.end_time());
        let may_park = controls.thrust == Vec3::ZERO || state.thrust == Vec3::ZERO;
        anchor::hold(self, state, may_park, surroundings);
        outcome
    }

    /// Returns the query for the gravity that the vehicle feels, which leaves out its own.
    pub(super) fn query(&self, point: Vec3, time: f64) -> Query<'_> {
        Query::new(point, time)
            .channel(self.settings.channel.as_deref())
            .outside(self.frame())
    }
}

/// Stores the result of a tick that ends at `time`. `local` is the vehicle's frame as `rest_frame`
/// sees it, and its origin has moved by `travel` there.
fn write_back(
    state: &mut VehicleState,
    local: &Moving,
    mut travel: Vec3,
    rest_frame: Option<RestFrame>,
    time: f64,
) {
    let mut end = *local;
    if let Some(frame) = rest_frame {
        end = frame.moving_to_world(local, time);
        travel += frame.displacement(local.pose.position, time);
        if let Some(normal) = &mut state.ground_normal {
            *normal = frame.rotation(time) * *normal;
        }
    }
    let exact = state.pose.position.as_dvec3() + (state.rounding + travel).as_dvec3();
    let exact = exact.map(|coordinate| coordinate.clamp(-f64::from(MAX_RANGE), MAX_RANGE.into()));
    state.pose.position = exact.as_vec3();
    state.rounding = (exact - state.pose.position.as_dvec3()).as_vec3();
    state.pose.rotation = end.pose.rotation;
    state.spin = end.spin;
    let is_at_limit = state.pose.position.abs().cmpge(Vec3::splat(MAX_RANGE));
    let is_outward = (state.pose.position * end.velocity).cmpgt(Vec3::ZERO);
    state.velocity = Vec3::select(is_at_limit & is_outward, Vec3::ZERO, end.velocity);
}
