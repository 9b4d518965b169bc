//! Members that a moving wall presses together.
//!
//! Each controller has found room for its own character, so only the crowd can tell that there is
//! none for them all. It then does what a controller does for one: the wall that moves becomes a
//! crusher of the member that it touches.

use super::{Crowd, MAX_OVERLAP_RADII, Member, Resolver, Wall, ranked};

/// Walls close on each other if they approach faster than this, in m/s.
const MIN_CLOSING_SPEED: f32 = 1e-3;
/// The rounding error of a wall's velocity, as a fraction of it.
const RELATIVE_ROUNDING: f32 = 1e-5;

impl Wall {
    /// Returns whether this wall advances in the frame of `other`.
    fn advances_on(&self, other: &Self) -> bool {
        let frame_velocity = other.velocity + other.spin.cross(self.point - other.point);
        let min_speed = MIN_CLOSING_SPEED + self.velocity.length() * RELATIVE_ROUNDING;
        (self.velocity - frame_velocity).dot(self.normal) > min_speed
    }
}

/// Returns the ground of `member` as a wall, unless it is in the air or on another character.
fn floor_of(member: &Member) -> Option<Wall> {
    let normal = member.floor_normal()?;
    let ground = member.character.ground?;
    Some(Wall {
        surface: ground.surface,
        point: ground.point,
        normal,
        velocity: member.character.ground_velocity,
        spin: member.character.frame.spin,
    })
}

impl Resolver {
    /// Marks each member that a moving wall presses on, directly or through others.
    pub(super) fn mark_shoved(&mut self, crowd: &Crowd) {
        for (rank, progress) in self.progress.iter_mut().enumerate() {
            if let Some(floor) = floor_of(ranked(crowd, rank)) {
                progress.is_shoved |= progress.walls.iter().any(|wall| wall.advances_on(&floor));
            }
        }
        self.spread(|progress| &mut progress.is_shoved);
    }

    /// Makes the shoved members as heavy as the heaviest. The wall moves them whatever they weigh,
    /// and the solver converges slowly where a light member pushes a heavy one.
    pub(super) fn equalize_shoved(&mut self) {
        let inverse_masses = self.particles.iter().map(|particle| particle.inverse_mass);
        let least = inverse_masses
            .filter(|&inverse| inverse > 0.0)
            .fold(f32::INFINITY, f32::min);
        for (particle, progress) in self.particles.iter_mut().zip(&self.progress) {
            if progress.is_shoved {
                particle.inverse_mass = particle.inverse_mass.min(least);
            }
        }
    }

    /// Lets a closing wall overlap the member that it touches, in each group that the latest
    /// displacements have failed to separate.
    pub(super) fn admit_crushers(&mut self, crowd: &mut Crowd) {
        for place in 0..self.constraints.len() {
            let constraint = self.constraints[place];
            let radius = self.paths[constraint.first].end.radius;
            if constraint.error(&self.particles) > radius * MAX_OVERLAP_RADII {
                self.progress[constraint.first].is_jammed = true;
            }
        }
        self.spread(|progress| &mut progress.is_jammed);

        for rank in 0..self.progress.len() {
            if !self.progress[rank].is_jammed {
                continue;
            }
            let crush = self.walls_of(crowd, rank).find_map(|wall| {
                let obstacle = self.find_obstacle(crowd, rank, &wall)?;
                Some((wall, obstacle))
            });
            let Some((wall, obstacle)) = crush else {
                continue;
            };
            let character = &mut crowd.members[crowd.order[rank]].character;
            if character.admit_crusher(wall.surface, obstacle.velocity) {
                self.progress[rank].crushed_velocity = Some(obstacle.velocity);
            }
        }
    }

    /// Returns the surfaces that hold a member back, its floor among them.
    fn walls_of(&self, crowd: &Crowd, rank: usize) -> impl Iterator<Item = Wall> {
        let floor = floor_of(ranked(crowd, rank));
        self.progress[rank].walls.iter().copied().chain(floor)
    }

    /// Returns the slower wall against which `mover`, which touches the member of `rank`, presses
    /// another jammed member.
    fn find_obstacle(&self, crowd: &Crowd, rank: usize, mover: &Wall) -> Option<Wall> {
        let level_velocity = ranked(crowd, rank).character.frame.velocity;
        let speed = |wall: &Wall| wall.velocity.distance(level_velocity);
        let is_obstacle = |wall: &Wall| {
            wall.normal.dot(mover.normal) < 0.0
                && mover.advances_on(wall)
                && speed(wall) <= speed(mover)
        };
        (0..self.progress.len())
            .filter(|&other| other != rank && self.progress[other].is_jammed)
            .find_map(|other| self.walls_of(crowd, other).find(is_obstacle))
    }
}
