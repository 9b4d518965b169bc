//! The heist's rules, played in small spheres. These are inside the crate so that they can set a scene.

mod combat;
mod course;
mod foes;
mod key;
mod loot;
mod threat;

use std::sync::OnceLock;

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, Input};

use super::foe::Foe;
use super::*;
use crate::tuning::{self, ticks};
use crate::{Command, Game, News, Order};

const ONE: PlayerId = PlayerId::FIRST;

fn two() -> PlayerId {
    PlayerId::try_from(1).unwrap()
}

fn contract(seed: u64) -> Contract {
    Contract {
        spheres: 2,
        radius: 200,
        ..Contract::new(seed)
    }
}

/// The first sphere whose key objective ends in this job. Tests share it, and its chart.
fn arena(finale: Job) -> Arena {
    static MADE: [OnceLock<(Arena, Charting)>; 3] = [const { OnceLock::new() }; 3];
    let index = [Job::SpinUp, Job::Boss, Job::Core]
        .iter()
        .position(|&job| job == finale)
        .unwrap();
    let make = || {
        let mut arenas = (0..).map(|seed| Arena::of_heist(contract(seed)).unwrap());
        let arena = arenas
            .find(|arena| arena.layout().unwrap().key.last().unwrap()[0].job == finale)
            .unwrap();
        let chart = arena.chart(0, true).unwrap();
        (arena, chart)
    };
    MADE[index].get_or_init(make).0.clone()
}

struct Stage {
    game: Game,
    notices: Vec<Notice>,
    flashes: Vec<Flash>,
    /// No wave comes, and no errand is offered.
    is_calm: bool,
}

impl Stage {
    /// This many players have just opened the gate.
    fn opened(finale: Job, players: usize) -> Self {
        let mut stage = Self {
            game: Game::new(arena(finale)),
            notices: Vec::new(),
            flashes: Vec::new(),
            is_calm: false,
        };
        let crew = || PlayerId::all().take(players);
        stage.tick(crew().map(|id| (id, Order::Join)));
        stage.tick(
            crew()
                .map(|id| (id, Order::Choose(Choice::GoOn)))
                .chain([(ONE, Order::Open)]),
        );
        assert_eq!(stage.board().phase, Phase::Raid);
        stage
    }

    /// They stand on the plaza, the entry has shut, and the only enemies are those of the key objective.
    fn calm(finale: Job, players: usize) -> Self {
        let mut stage = Self {
            is_calm: true,
            ..Self::opened(finale, players)
        };
        stage
            .heist()
            .foes
            .iter_mut()
            .for_each(|foe| _ = foe.take_if(|foe| foe.job.is_none()));
        PlayerId::all()
            .take(players)
            .for_each(|id| stage.stand(id, stage.plaza(22.0, id.index() as f32 * 2.0)));
        stage.wait(6.0);
        stage.notices.clear();
        stage
    }

    fn heist(&mut self) -> &mut Heist {
        self.game.heist_mut()
    }

    fn board(&self) -> &Board {
        self.game.heist().unwrap().board()
    }

    fn layout(&self) -> Arc<Layout> {
        self.game.heist().unwrap().layout().clone()
    }

    fn standing(&self, id: PlayerId) -> Standing {
        *self.board().standing(id).unwrap()
    }

    fn pack(&self, id: PlayerId) -> Pack {
        *self.game.heist().unwrap().pack(id).unwrap()
    }

    fn character(&self, id: PlayerId) -> Character {
        self.game.player(id).unwrap().character
    }

    fn foe(&mut self, slot: u16) -> &mut Foe {
        self.heist().foes[usize::from(slot)].as_mut().unwrap()
    }

    /// A point of the flat ground round the entry, and up there.
    fn plaza(&self, x: f32, z: f32) -> (Vec3, Vec3) {
        let gate = self.layout().gates[0].shut;
        (
            gate.to_world(Vec3::new(x, 11.02, z)),
            gate.rotation * Vec3::Y,
        )
    }

    /// A point in the chamber, by its height over the floor, and up there.
    fn hall(&self, x: f32, height: f32, z: f32) -> (Vec3, Vec3) {
        let chamber = self.layout().chamber;
        (
            chamber
                .pose
                .to_world(Vec3::new(x, height + 0.02 - chamber.half.y, z)),
            chamber.pose.rotation * Vec3::Y,
        )
    }

    fn put(&mut self, id: PlayerId, character: Character) {
        self.tick([(id, Order::Become(Box::new((character, tuning::player()))))]);
    }

    fn stand(&mut self, id: PlayerId, (point, up): (Vec3, Vec3)) {
        self.put(id, Character::leaning(point, up));
    }

    fn shift(&mut self, id: PlayerId, down: Vec3) {
        self.tick([(
            id,
            Order::Play(Input::default().aiming(down).press(Button::Directional)),
        )]);
    }

    fn tick(&mut self, orders: impl IntoIterator<Item = (PlayerId, Order)>) {
        let tick = self.game.tick();
        if self.is_calm {
            let heist = self.heist();
            heist.offers = Offers::new(tick);
            heist.begin_threat();
        }
        self.game.step(&Vec::from_iter(orders.into_iter().map(
            |(player, order)| Command {
                tick,
                player,
                order,
            },
        )));
        self.notices
            .extend(self.game.news().iter().filter_map(|news| {
                if let News::Heist(notice) = news {
                    Some(*notice)
                } else {
                    None
                }
            }));
        self.flashes.extend(self.game.heist().unwrap().flashes());
    }

    fn wait(&mut self, seconds: f32) {
        (0..ticks(seconds)).for_each(|_| self.tick([]));
    }

    /// Returns the seconds that it took.
    #[track_caller]
    fn wait_until(&mut self, most: f32, mut is_so: impl FnMut(&mut Self) -> bool) -> f32 {
        let waited = (0..ticks(most)).position(|_| {
            self.tick([]);
            is_so(self)
        });
        (waited.expect("it never happened") + 1) as f32 / 60.0
    }

    fn act(&mut self, id: PlayerId, acts: Acts, seconds: f32) {
        (0..ticks(seconds).max(1)).for_each(|_| self.tick([(id, Order::Act(acts))]));
    }

    fn hold_use(&mut self, id: PlayerId, seconds: f32) {
        self.act(
            id,
            Acts {
                uses: true,
                ..Acts::default()
            },
            seconds,
        );
    }

    /// Holds the trigger, aiming at `point`.
    fn fire_at(&mut self, id: PlayerId, point: Vec3, seconds: f32) {
        let aim = Some((point - eyes(&self.character(id))).normalize());
        self.act(
            id,
            Acts {
                aim,
                fires: true,
                ..Acts::default()
            },
            seconds,
        );
    }

    fn jobs(&self) -> Vec<Job> {
        self.board().tasks.iter().map(|task| task.job).collect()
    }

    /// Does the key objective, as far as this job or to its end, without playing it.
    fn skip_to(&mut self, job: Option<Job>) {
        while !self.board().is_unlocked() && self.jobs().first() != job.as_ref() {
            self.heist().count(Task::is_key);
            self.tick([]);
        }
    }

    fn run_out_the_clock(&mut self) {
        self.heist().board.deadline = self.game.tick();
    }

    fn fill_pocket(&mut self, id: PlayerId, credits: u32) {
        self.heist().pocket(id, credits);
    }

    /// Stands a player this many metres out beyond the exit's gate.
    fn stand_at_exit(&mut self, id: PlayerId, metres: f32) {
        let gate = self.layout().gates[1];
        self.stand(id, (gate.wall(metres), gate.shut.rotation * Vec3::X));
    }
}
