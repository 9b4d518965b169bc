//! What avoidance knows of each character, and which of them are the nearest.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::right_of_way::Intent;
use crate::motion::{Character, Settings};

/// The most characters that one follower avoids at once.
pub(in crate::nav) const MAX_NEIGHBOURS: usize = 8;
/// A collision is avoided if it is less than this many seconds away, or than it takes to stop.
const MIN_HORIZON: f32 = 0.7;
const MAX_HORIZON: f32 = 3.0;

/// A character as the others in a [`Traffic`](crate::nav::Traffic) see it for one tick.
#[derive(Clone, Copy, Debug)]
pub struct Traveller {
    /// The middle of its capsule.
    pub(super) center: Vec3,
    pub(super) up: Vec3,
    /// The distance from the middle to the centre of each of the capsule's spheres, in metres.
    pub(super) half_length: f32,
    pub(in crate::nav) radius: f32,
    /// The velocity of its ground, or of the frame that it flies in.
    pub(in crate::nav::follow) carried: Vec3,
    /// Its velocity relative to that.
    pub(in crate::nav::follow) velocity: Vec3,
    /// The seconds that it looks ahead.
    pub(super) horizon: f32,
    /// It heeds those that are within this many metres of its base.
    pub(in crate::nav) range: f32,
    pub(in crate::nav::follow) intent: Intent,
    /// The goal at which it has arrived.
    pub(in crate::nav) post: Option<Post>,
    /// Its place among the travellers, which breaks ties.
    pub(in crate::nav) index: u32,
}

/// A goal at which a follower has arrived.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Post {
    /// The goal as it was set.
    pub(in crate::nav) requested: Vec3,
    /// Where its route ends now.
    pub(in crate::nav) position: Vec3,
}

impl Traveller {
    /// Describes a character that no follower steers, such as a player. Followers keep out of its way.
    pub fn new(character: &Character, settings: &Settings) -> Self {
        let finite = |vector: Vec3| {
            if vector.is_finite() {
                vector
            } else {
                Vec3::ZERO
            }
        };
        let (carried, acceleration) = match character.ground {
            Some(_) => (character.ground_velocity, settings.acceleration),
            None => (character.frame.velocity, settings.air_acceleration),
        };
        let velocity = finite(character.velocity - carried);
        let speed = velocity.length().max(settings.walk_speed);
        let horizon = (speed / acceleration.max(f32::EPSILON)).clamp(MIN_HORIZON, MAX_HORIZON);
        let half_height = character.height(settings) * 0.5;
        Self {
            center: character.position + character.up * half_height,
            up: character.up,
            half_length: (half_height - settings.radius).max(0.0),
            radius: settings.radius,
            carried: finite(carried),
            velocity,
            horizon,
            range: speed * horizon + settings.radius,
            intent: Intent::default(),
            post: None,
            index: 0,
        }
    }

    /// Returns the centre of its lower sphere. Distances between those rank characters of any size on one ground.
    pub(in crate::nav) fn base(&self) -> Vec3 {
        self.center - self.up * self.half_length
    }

    /// Returns the shortest vector from the axis of this capsule to that of `other`.
    #[inline]
    pub(in crate::nav::follow) fn offset_to(&self, other: &Self) -> Vec3 {
        let on_axis = |capsule: &Self, offset: Vec3| {
            let length = capsule.half_length;
            capsule.up * offset.dot(capsule.up).max(-length).min(length)
        };
        let between = other.center - self.center;
        let to_other = between + on_axis(other, on_axis(self, between) - between);
        to_other - on_axis(self, to_other)
    }
}

/// The characters round one follower.
#[derive(Clone, Copy)]
pub(in crate::nav) struct Company<'a> {
    pub(in crate::nav) own: &'a Traveller,
    /// Its neighbours, with the nearest first.
    pub(in crate::nav) others: &'a [&'a Traveller],
    /// The sum of the squared radii of all those that have arrived at its goal, in m².
    pub(in crate::nav) gathered: f32,
}

/// Selects a traveller's nearest neighbours.
pub(in crate::nav) struct Nearest {
    /// The distance to each one's lower sphere, in ascending order, with its index.
    found: ArrayVec<(f32, u32), MAX_NEIGHBOURS>,
    /// The distance beyond which no other is wanted, in metres.
    pub(in crate::nav) reach: f32,
}

impl Nearest {
    pub(in crate::nav) fn to(own: &Traveller) -> Self {
        Self {
            found: ArrayVec::new(),
            reach: own.range,
        }
    }

    /// Returns whether a sphere of this radius at this squared distance would be selected.
    #[inline]
    pub(in crate::nav) fn wants(&self, distance_squared: f32, radius: f32) -> bool {
        let limit = (self.reach + radius).max(0.0);
        distance_squared < limit * limit
    }

    /// Adds a sphere that [`Self::wants`] has accepted.
    #[inline]
    pub(in crate::nav) fn insert(&mut self, distance_squared: f32, radius: f32, index: u32) {
        let entry = (distance_squared.sqrt() - radius, index);
        if !self.found.is_full() {
            self.found.push(entry);
        }
        let mut place = self.found.len() - 1;
        while place > 0 && self.found[place - 1].0 > entry.0 {
            self.found[place] = self.found[place - 1];
            place -= 1;
        }
        self.found[place] = entry;
        if self.found.is_full() {
            self.reach = self.found[MAX_NEIGHBOURS - 1].0;
        }
    }

    pub(in crate::nav) fn indices(&self) -> impl Iterator<Item = usize> {
        self.found.iter().map(|&(_, index)| index as usize)
    }
}

/// Makes travellers of characters of which only the feet are known, by taking them to be of the
/// follower's own size, and matching each to the nearest one of the last tick.
#[derive(Clone, Debug, Default)]
pub(in crate::nav::follow) struct Sightings {
    /// The offset to each neighbour in the last tick.
    offsets: ArrayVec<Vec3, MAX_NEIGHBOURS>,
}

impl Sightings {
    /// Returns the nearest of `others` to `own`, whose feet are at `feet`.
    pub(in crate::nav::follow) fn update(
        &mut self,
        own: &Traveller,
        feet: Vec3,
        others: &[Vec3],
        dt: f32,
    ) -> ArrayVec<Traveller, MAX_NEIGHBOURS> {
        /// A match may have moved at up to this many times the speed at which the follower covers its range.
        const MAX_SPEED_FACTOR: f32 = 3.0;
        let mut nearest = Nearest::to(own);
        for (&other, index) in others.iter().zip(0..) {
            let distance_squared = other.distance_squared(feet);
            if other != feet && nearest.wants(distance_squared, own.radius) {
                nearest.insert(distance_squared, own.radius, index);
            }
        }
        let last = self.offsets.take();
        let offsets = nearest.indices().map(|index| others[index] - feet);
        self.offsets.extend(offsets);
        let max_speed = own.range / own.horizon * MAX_SPEED_FACTOR;
        let sighted = |&offset: &Vec3| {
            let velocity = last
                .iter()
                .map(|&old| (offset - old) / dt)
                .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
                .filter(|relative| relative.length() < max_speed)
                .map_or(Vec3::ZERO, |relative| own.velocity + relative);
            Traveller {
                center: own.center + offset,
                velocity,
                intent: Intent::default(),
                post: None,
                ..*own
            }
        };
        self.offsets.iter().map(sighted).collect()
    }
}
