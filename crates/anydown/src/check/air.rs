//! The tests for faults in the air: pulls that stack, and traps in which falling objects hang.
//!
//! Traps are the sinks of the field, and are found by gradient descent:
//!
//! 1. Start a particle at each sample point in the air.
//! 2. Move it along gravity in steps of equal length, and drop it if it hits a solid.
//! 3. After each round of steps, shorten the step of a particle that has got nowhere.
//! 4. A particle whose step is short enough is at a sink. None stops at an unstable balance, since
//!    none is ever exactly on it.

use glam::Vec3;
use rayon::prelude::*;

use super::checker::Checker;
use super::finding::Failure;
use super::sampling::{GroundPoint, Samples};
use crate::scene::Fault;

const STEPS_PER_ROUND: u32 = 16;
const MAX_ROUNDS: u32 = 48;
/// A particle has stalled if a round moves it by less than this many steps.
const STALLED_STEPS: f32 = 2.0;
/// The step of a stalled particle is scaled by this.
const STEP_SHRINK: f32 = 0.35;
/// A particle is at a sink once its step is shorter than this, in metres.
const MIN_STEP: f32 = 0.04;
/// The shortest first step, in metres. A particle must stall twice before it is at a sink.
const MIN_FIRST_STEP: f32 = MIN_STEP * 4.0;
/// Pulls are stacked if gravity is over this many times the strongest of the sources that make it.
const MAX_STACKING: f32 = 1.1;
/// Failures are clustered within this many times the spacing of the points in the air.
const CLUSTER_SPACINGS: f32 = 2.0;

/// A point that follows gravity with no momentum.
#[derive(Clone, Copy)]
struct Particle {
    position: Vec3,
    /// The position at the start of this round.
    round_start: Vec3,
    /// The length of a step, in metres.
    step: f32,
}

impl Checker<'_> {
    pub(super) fn air_failures(
        &self,
        ground: &Samples<GroundPoint>,
        air: &Samples<Vec3>,
    ) -> Vec<Failure> {
        let cluster_distance = air.spacing * CLUSTER_SPACINGS;
        let feet = ground.points.par_iter().map(|point| point.foot);
        let mut failures: Vec<Failure> = feet
            .chain(air.points.par_iter().copied())
            .filter_map(|position| self.test_stacking(position, cluster_distance))
            .collect();

        for position in self.find_sinks(air) {
            if self.has_room(position, self.check.settings.height * 0.5) {
                let source = self.leading_source_label(position);
                failures.push(Failure {
                    kind: Fault::Trap,
                    position,
                    severity: 0.0,
                    cluster_distance,
                    message: format!("whatever falls here stays in mid-air, held by {source}"),
                });
            }
        }
        failures
    }

    fn test_stacking(&self, position: Vec3, cluster_distance: f32) -> Option<Failure> {
        let explanation = self.level.field.explain(self.query(position));
        let [first, second, ..] = explanation.contributions[..] else {
            return None;
        };
        let total = explanation.gravity.length();
        let strongest = explanation
            .contributions
            .iter()
            .filter(|part| part.share > 0.0)
            .map(|part| part.source.ground_strength().abs().max(part.pull.length()))
            .fold(0.0, f32::max);

        let is_stacked = second.share > 0.0 && total > strongest * MAX_STACKING;
        is_stacked.then(|| Failure {
            kind: Fault::Stacked,
            position,
            severity: total / strongest,
            cluster_distance,
            message: format!(
                "`{}` and `{}` add up to {total:.1} m/s², and neither is over {strongest:.1}",
                first.source.name, second.source.name
            ),
        })
    }

    fn find_sinks(&self, air: &Samples<Vec3>) -> Vec<Vec3> {
        let spawn = |&position: &Vec3| Particle {
            position,
            round_start: position,
            step: (air.spacing * 0.5).max(MIN_FIRST_STEP),
        };
        let mut particles: Vec<Particle> = air.points.iter().map(spawn).collect();

        let mut sinks = Vec::new();
        for _ in 0..MAX_ROUNDS {
            for _ in 0..STEPS_PER_ROUND {
                particles = self.step_particles(particles);
            }
            for particle in &mut particles {
                let progress = particle.position.distance(particle.round_start);
                if progress < particle.step * STALLED_STEPS {
                    particle.step *= STEP_SHRINK;
                }
                particle.round_start = particle.position;
            }
            for particle in particles.extract_if(.., |particle| particle.step < MIN_STEP) {
                sinks.push(particle.position);
            }
        }
        sinks
    }

    /// Moves each particle one step, and drops those that hit a solid or have no gravity.
    fn step_particles(&self, particles: Vec<Particle>) -> Vec<Particle> {
        let positions: Vec<Vec3> = particles.iter().map(|particle| particle.position).collect();
        let advance = |(mut particle, gravity): (Particle, Vec3)| {
            let displacement = gravity.try_normalize()? * particle.step;
            if self.is_blocked(particle.position, displacement, 0.0) {
                return None;
            }
            particle.position += displacement;
            Some(particle)
        };
        particles
            .into_par_iter()
            .zip(self.batch_gravity(&positions))
            .filter_map(advance)
            .collect()
    }
}
