//! Steers many followers at once.
//!
//! Each tick:
//!
//! 1. Take a snapshot of every character and of what its follower last intended, and sort it into
//!    a spatial hash: [`grid`].
//! 2. Run each follower against its nearest neighbours in that snapshot.
//! 3. Meanwhile, hand out the search budget in turn, from where it ran out in the last tick.

mod grid;

use std::borrow::BorrowMut;

use arrayvec::ArrayVec;
use glam::Vec3;
use rustc_hash::FxHashMap;

use self::grid::Grid;
use super::follow::{Company, MAX_NEIGHBOURS};
use super::{Follower, Navigation, Traveller};
use crate::Level;
use crate::actor::Actor;
use crate::motion::{Character, Input, Surroundings};

/// Steers many [`Follower`]s round one another, and shares one search budget among them.
///
/// It only chooses inputs. [`actor::Crowd`](crate::actor::Crowd) makes the characters collide.
///
/// Followers take turns at doorways, step aside when they have arrived, and gather round a goal that
/// they share. Keep the traffic between ticks, and only its searches allocate.
///
/// [`Self::steer`] does a whole tick. To steer each character yourself, as an engine must:
///
/// 1. Call [`Self::begin`] with every character.
/// 2. Call [`Self::input`] for each one that has a follower, in the same order.
#[derive(Clone, Debug)]
pub struct Traffic {
    /// The units of search work that all followers together may do in one tick, each of which takes
    /// about a microsecond. A follower's own [`budget`](Follower::budget) limits its part.
    pub budget: u32,
    travellers: Vec<Traveller>,
    grid: Grid,
    /// For each goal, the sum of the squared radii of those that have arrived. It is never iterated over.
    gatherings: FxHashMap<[u32; 3], f32>,
    /// The budget that is left. Work that could not be divided makes it negative.
    work_left: i64,
    /// The index of the first traveller that may search in this tick.
    turn: usize,
    /// That of the next tick, if the budget has run out.
    next_turn: Option<usize>,
}

impl Default for Traffic {
    fn default() -> Self {
        Self {
            budget: 300,
            travellers: Vec::new(),
            grid: Grid::default(),
            gatherings: FxHashMap::default(),
            work_left: 0,
            turn: 0,
            next_turn: None,
        }
    }
}

impl Traffic {
    /// Sets the input of each actor from the follower with the same index, for the tick that `around`
    /// describes. Any actors after those, such as players, are avoided and keep their input.
    pub fn steer(
        &mut self,
        navigation: &Navigation,
        level: &Level,
        followers: &mut [Follower],
        actors: &mut [impl BorrowMut<Actor>],
        around: &Surroundings<'_>,
    ) {
        self.begin(actors.iter().enumerate().map(|(index, actor)| {
            let actor: &Actor = actor.borrow();
            let traveller = Traveller::new(&actor.character, actor.controller.settings());
            followers
                .get(index)
                .map_or(traveller, |follower| traveller.steered_by(follower))
        }));
        for (index, (follower, actor)) in followers.iter_mut().zip(actors).enumerate() {
            let actor: &mut Actor = actor.borrow_mut();
            let around = around.channel(actor.channel.as_deref().or(around.channel));
            actor.input = self.input(
                index,
                follower,
                navigation,
                level,
                &actor.character,
                &around,
            );
        }
    }

    /// Begins a tick with these characters.
    pub fn begin(&mut self, travellers: impl IntoIterator<Item = Traveller>) {
        self.travellers.clear();
        self.travellers.extend(travellers);
        self.gatherings.clear();
        for (traveller, index) in self.travellers.iter_mut().zip(0..) {
            traveller.index = index;
            if let Some(post) = traveller.post {
                *self.gatherings.entry(goal_key(post.requested)).or_default() +=
                    traveller.radius * traveller.radius;
            }
        }
        self.grid.rebuild(&self.travellers);

        let is_present = |&index: &usize| index < self.travellers.len();
        self.turn = self.next_turn.filter(is_present).unwrap_or(0);
        self.work_left = self.work_left.min(0) + i64::from(self.budget);
        self.next_turn = (self.work_left <= 0).then_some(self.turn);
    }

    /// Returns the input of the character that had this `index` in [`Self::begin`]. With any other
    /// index, the follower travels as if it were alone.
    pub fn input(
        &mut self,
        index: usize,
        follower: &mut Follower,
        navigation: &Navigation,
        level: &Level,
        character: &Character,
        around: &Surroundings<'_>,
    ) -> Input {
        let Some(own) = self.travellers.get(index) else {
            return follower.input(navigation, level, character, around, &[]);
        };
        let share = if index >= self.turn {
            self.work_left.clamp(0, i64::from(follower.budget)) as u32
        } else {
            0
        };
        self.work_left -=
            i64::from(follower.plan(navigation, level, character, around.time, share));
        if self.work_left <= 0 {
            self.next_turn.get_or_insert(index + 1);
        }

        let nearest = self.grid.nearest(own);
        let others: ArrayVec<_, MAX_NEIGHBOURS> = nearest
            .indices()
            .map(|index| &self.travellers[index])
            .collect();
        let gathered = self.gatherings.get(&goal_key(follower.request.to));
        let company = Company {
            own,
            others: &others,
            gathered: gathered.copied().unwrap_or_default(),
        };
        follower.steer(navigation, level, character, around, company)
    }
}

fn goal_key(goal: Vec3) -> [u32; 3] {
    goal.to_array().map(f32::to_bits)
}
