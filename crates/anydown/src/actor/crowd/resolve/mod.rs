//! Separates the members of a crowd after their controllers have run.
//!
//! This is position-based dynamics, in rounds that stop when one changes nothing. In each round:
//!
//! 1. Carry the riders.
//! 2. Find the plane that must separate each pair of neighbours; see [`pair`].
//! 3. Solve for the displacements that respect those planes and the walls that are known so far.
//! 4. Move and slide each member by its displacement, and note the walls that it touches.
//! 5. Solve for the velocities of a perfectly inelastic collision.
//!
//! Step 5 does not suit walkers who press on one another. Their legs would undo it on the next
//! tick, by an amount that depends on the tick's length. So each keeps its own velocity, and gets
//! a `push_velocity` for one tick. They then move at their mean velocity, weighted by mass.

mod crushing;
mod velocities;

use arrayvec::ArrayVec;
use glam::Vec3;

use super::pair::{self, Path};
use super::riding::{Rider, find_riders};
use super::solver::{self, Constraint, Particle};
use super::{Crowd, Member, Role, landing};
use crate::collision::{Collision, SurfaceId};
use crate::motion::Surroundings;

/// The rounds in which displacements are shared by mass.
const MASS_ROUNDS: u32 = 4;
/// The rounds after those, in which members retreat; see [`solver::retreat`].
const RETREAT_ROUNDS: u32 = 3;
/// Members retreat from an overlap deeper than this, in radii.
const MAX_OVERLAP_RADII: f32 = 0.02;
/// The speed at which two members that overlap move apart, in radii a second.
const SEPARATION_RADII_PER_SECOND: f32 = 4.0;
/// Members within this many radii of each other get a constraint, in case one is pushed closer.
const NEIGHBOUR_MARGIN_RADII: f32 = 1.0;
/// The most walls that are kept for one member.
const MAX_WALLS: usize = 4;
/// The golden angle, in radians.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// Calls its second argument with the collision of the member that has this index.
type WithWorld<'a> = dyn Fn(usize, &mut dyn FnMut(&dyn Collision)) + 'a;

#[derive(Clone, Copy, Debug)]
struct Wall {
    surface: SurfaceId,
    point: Vec3,
    normal: Vec3,
    velocity: Vec3,
    /// The surface's angular velocity, in rad/s.
    spin: Vec3,
}

/// What the rounds so far have done to one member.
#[derive(Clone, Debug, Default)]
struct Progress {
    /// The walls that it touched after its last displacement.
    walls: ArrayVec<Wall, MAX_WALLS>,
    /// The sum of its displacements, in metres.
    displacement: Vec3,
    /// The sum of the changes to its velocity, in m/s.
    velocity_change: Vec3,
    /// Whether it is on slippery ground, or has collided with a member that has no grip.
    is_sliding: bool,
    /// Whether it rides a rail and presses on another member, or is pressed on by such a rider.
    is_driven: bool,
    /// Whether a moving wall presses on it, directly or through others.
    is_shoved: bool,
    /// Whether it presses, directly or through others, on members that could not be separated.
    is_jammed: bool,
    /// The velocity of the wall that it stays with, if another has become its crusher.
    crushed_velocity: Option<Vec3>,
}

/// The working memory of [`resolve`]. Members are indexed by rank: their place in the crowd's order.
#[derive(Clone, Debug, Default)]
pub(super) struct Resolver {
    progress: Vec<Progress>,
    paths: Vec<Path>,
    riders: Vec<Rider>,
    particles: Vec<Particle>,
    constraints: Vec<Constraint>,
}

pub(super) fn resolve(crowd: &mut Crowd, with_world: &WithWorld<'_>) {
    let mut resolver = std::mem::take(&mut crowd.resolver);
    resolver.progress.clear();
    resolver
        .progress
        .resize(crowd.order.len(), Progress::default());
    for rank in 0..crowd.order.len() {
        let correction = landing::overshoot_correction(crowd, ranked(crowd, rank));
        resolver.displace(crowd, rank, correction, with_world);
    }
    find_riders(crowd, &mut resolver.riders);
    for round in 0..MASS_ROUNDS + RETREAT_ROUNDS {
        let is_retreat = round >= MASS_ROUNDS;
        if !is_retreat {
            resolver.carry_riders(crowd, with_world);
        }
        resolver.find_constraints(crowd, is_retreat);
        resolver.solve_positions(crowd, is_retreat);
        if resolver.constraints.is_empty() {
            break;
        }
        resolver.apply_displacements(crowd, with_world);
        if round + 1 == MASS_ROUNDS {
            resolver.admit_crushers(crowd);
        }
        resolver.mark_shoved(crowd);
        resolver.mark_driven(crowd);
        resolver.solve_velocities(crowd);
    }
    resolver.apply_velocities(crowd);
    crowd.resolver = resolver;
}

fn ranked(crowd: &Crowd, rank: usize) -> &Member {
    &crowd.members[crowd.order[rank]]
}

/// Returns a point of a sunflower spiral, in the horizontal plane of `member`. Members that are on
/// one spot spread out evenly, because each heads for the point of its rank.
fn spiral_point(member: &Member, rank: usize) -> Vec3 {
    let (forward, right) = member
        .character
        .up
        .normalize_or(Vec3::Y)
        .any_orthonormal_pair();
    let (sin, cos) = libm::sincosf(rank as f32 * GOLDEN_ANGLE);
    (forward * cos + right * sin) * (rank as f32 + 1.0).sqrt()
}

impl Resolver {
    fn carry_riders(&mut self, crowd: &mut Crowd, with_world: &WithWorld<'_>) {
        for place in 0..self.riders.len() {
            let rider = self.riders[place];
            let carrier = &crowd.members[rider.carrier];
            let error = rider.error(ranked(crowd, rider.rank), carrier, crowd.dt as f32);
            self.displace(crowd, rider.rank, error, with_world);
        }
    }

    /// Adds a constraint for each pair of neighbours, in the order of their ranks.
    fn find_constraints(&mut self, crowd: &mut Crowd, is_retreat: bool) {
        let dt = crowd.dt as f32;
        self.paths.clear();
        self.paths
            .extend((0..crowd.order.len()).map(|rank| ranked(crowd, rank).path(dt)));
        crowd.tree.rebuild(self.paths.iter().map(Path::bounds));

        self.constraints.clear();
        for (first, path) in self.paths.iter().enumerate() {
            let region = path
                .bounds()
                .grown(path.end.radius * NEIGHBOUR_MARGIN_RADII);
            let first_new = self.constraints.len();
            crowd.tree.query(&region, &mut |second| {
                if first < second && ranked(crowd, first).collides_with(ranked(crowd, second)) {
                    let constraint = constrain(crowd, &self.paths, first, second, is_retreat);
                    self.constraints.push(constraint);
                }
            });
            self.constraints[first_new..].sort_unstable_by_key(|constraint| constraint.second);
        }
    }

    /// Finds each member's displacement, and keeps only the constraints of pairs that pressed on
    /// each other.
    fn solve_positions(&mut self, crowd: &Crowd, is_retreat: bool) {
        self.reset_particles(crowd, |role| role == Role::Free);
        if is_retreat {
            let own_motion = |rank: usize| {
                let member = ranked(crowd, rank);
                if member.role != Role::Free {
                    return Vec3::ZERO;
                }
                let dt = crowd.dt as f32;
                member.steady_displacement(dt) - member.character.ground_velocity * dt
            };
            solver::retreat(&mut self.particles, &mut self.constraints, own_motion);
        } else {
            self.equalize_shoved();
            self.add_walls(1.0, |_, _| 0.0);
            solver::solve(&mut self.particles, &mut self.constraints);
        }
        self.constraints
            .retain(|constraint| constraint.second.is_some() && constraint.impulse > 0.0);
    }

    /// Sets a `flag` on each member that presses on one that has it, directly or through others.
    fn spread(&mut self, flag: impl Fn(&mut Progress) -> &mut bool) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for constraint in &self.constraints {
                let Some(second) = constraint.second else {
                    continue;
                };
                let first = constraint.first;
                if *flag(&mut self.progress[first]) != *flag(&mut self.progress[second]) {
                    *flag(&mut self.progress[first]) = true;
                    *flag(&mut self.progress[second]) = true;
                    has_changed = true;
                }
            }
        }
    }

    fn reset_particles(&mut self, crowd: &Crowd, is_movable: impl Fn(Role) -> bool) {
        self.particles.clear();
        self.particles.extend(crowd.order.iter().map(|&index| {
            let member = &crowd.members[index];
            Particle {
                inverse_mass: if is_movable(member.role) {
                    member.settings().mass.recip()
                } else {
                    0.0
                },
                floor: member.floor_normal(),
                lock: member.character.plane_lock(),
                change: Vec3::ZERO,
            }
        }));
    }

    /// Adds a constraint for each known wall. `unit` converts metres to the unit of the solve.
    fn add_walls(&mut self, unit: f32, deficit: impl Fn(usize, &Wall) -> f32) {
        for (rank, progress) in self.progress.iter().enumerate() {
            let capsule = &self.paths[rank].end;
            for wall in &progress.walls {
                let tolerance = pair::tolerance(capsule, capsule) * unit;
                let constraint = Constraint::new(rank, wall.normal, deficit(rank, wall), tolerance);
                self.constraints.push(constraint);
            }
        }
    }

    fn apply_displacements(&mut self, crowd: &mut Crowd, with_world: &WithWorld<'_>) {
        for rank in 0..self.particles.len() {
            let moved = self.displace(crowd, rank, self.particles[rank].change, with_world);
            self.particles[rank].change = moved;
            self.progress[rank].displacement += moved;
        }
        for rider in &mut self.riders {
            rider.offset += self.particles[rider.rank].change;
        }
    }

    /// Moves and slides a member by `offset`, and returns how far it moved.
    fn displace(
        &mut self,
        crowd: &mut Crowd,
        rank: usize,
        offset: Vec3,
        with_world: &WithWorld<'_>,
    ) -> Vec3 {
        if offset == Vec3::ZERO || !offset.is_finite() {
            return Vec3::ZERO;
        }
        let index = crowd.order[rank];
        let member = &mut crowd.members[index];
        let start = member.character.position;
        let floor_normal = member.floor_normal();
        let ground = member.character.ground.map(|ground| ground.surface);
        let progress = &mut self.progress[rank];
        let walls = &mut progress.walls;
        walls.clear();
        with_world(index, &mut |world| {
            let tick_end = Surroundings::new(&Vec3::ZERO, world, crowd.time + crowd.dt, 0.0);
            let settings = member.controller.settings();
            let character = &mut member.character;
            character.displace(offset, floor_normal, settings, &tick_end, |hit| {
                progress.is_sliding |=
                    ground == Some(hit.surface) && hit.material.friction.is_some();
                if !walls.is_full() {
                    let frame = world.frame(hit.surface, tick_end.time);
                    walls.push(Wall {
                        surface: hit.surface,
                        point: hit.point,
                        spin: frame.map_or(Vec3::ZERO, |frame| frame.spin),
                        normal: hit.normal,
                        velocity: hit.velocity,
                    });
                }
            });
        });
        member.character.position - start
    }

    /// Stops the approach of each pair that pressed on each other in this round.
    fn solve_velocities(&mut self, crowd: &Crowd) {
        let per_second = (crowd.dt as f32).recip();
        self.reset_particles(crowd, |role| role != Role::Obstacle);
        for (particle, progress) in self.particles.iter_mut().zip(&self.progress) {
            particle.change = progress.velocity_change;
        }
        let velocity = |rank: usize| ranked(crowd, rank).character.velocity;
        for constraint in &mut self.constraints {
            let first = constraint.first;
            let Some(second) = constraint.second else {
                continue;
            };
            let turning = ranked(crowd, first).turning_velocity_of(ranked(crowd, second));
            let motion = velocity(first) - velocity(second) + turning;
            let approach = -motion.dot(constraint.normal);
            let tolerance = constraint.tolerance * per_second;
            *constraint = Constraint::new(first, constraint.normal, approach, tolerance)
                .against(second, motion);
            if !ranked(crowd, first).has_grip() || !ranked(crowd, second).has_grip() {
                self.progress[first].is_sliding = true;
                self.progress[second].is_sliding = true;
            }
        }
        self.add_walls(per_second, |rank, wall| {
            (wall.velocity - velocity(rank)).dot(wall.normal).min(0.0)
        });
        solver::solve(&mut self.particles, &mut self.constraints);
        for (particle, progress) in self.particles.iter().zip(&mut self.progress) {
            progress.velocity_change = particle.change;
        }
    }
}

/// Returns the constraint that keeps the members of two ranks apart.
fn constrain(
    crowd: &Crowd,
    paths: &[Path],
    first: usize,
    second: usize,
    is_retreat: bool,
) -> Constraint {
    let member = ranked(crowd, first);
    let spread = || {
        let spread = spiral_point(member, first) - spiral_point(member, second);
        let lock = member.character.plane_lock();
        lock.map_or(spread, |lock| lock.project(spread))
    };
    let separation = pair::separation(&paths[first], &paths[second], spread);
    let radius = paths[first].end.radius.min(paths[second].end.radius);
    let required_gap = if is_retreat {
        separation.start_gap.min(-radius * MAX_OVERLAP_RADII)
    } else {
        let recovery = radius * SEPARATION_RADII_PER_SECOND * crowd.dt as f32;
        (separation.start_gap + recovery).min(0.0)
    };
    let deficit = required_gap - separation.end_gap;
    let tolerance = pair::tolerance(&paths[first].end, &paths[second].end);
    let offset = paths[second].start.a - paths[first].start.a;
    let turning = member.frame.turn(offset, crowd.dt as f32) - offset;
    let motion = paths[first].displacement() - paths[second].displacement() + turning;
    Constraint::new(first, separation.normal, deficit, tolerance).against(second, motion)
}
