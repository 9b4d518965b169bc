//! Golden hashes: scripted and seeded play, with the state hashed after every tick.
//!
//! If one of these fails, the same commands now give another game, or the state is hashed differently.
//! If that is meant, raise `hullfall_sim::RULES` and copy in the new hashes from the failure.

use std::hash::Hasher;
use std::sync::Arc;

use anydown::glam::Vec3;
use anydown::motion::{Button, Character, ControllerKind, Input};
use anydown::{Level, formats};
use fnv::FnvHasher;
use hullfall_sim::heist::{
    Acts, Choice, Contract, Heist, Job, Loadout, Loot, LootKind, Mood, Phase, Purpose, Task,
    Upgrade, Use, Weapon, eyes,
};
use hullfall_sim::tuning::{self, ticks};
use hullfall_sim::{Arena, Command, Game, Order, PlayerId, Sight};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// A game, and a running hash of its state after each tick.
struct Trace {
    game: Game,
    hasher: FnvHasher,
    rng: Pcg64,
}

impl Trace {
    fn new(arena: Arena) -> Self {
        Self {
            game: Game::new(arena),
            hasher: FnvHasher::default(),
            rng: Pcg64::seed_from_u64(1),
        }
    }

    fn step(&mut self, orders: Vec<(PlayerId, Order)>) {
        let tick = self.game.tick();
        let commands = orders.into_iter().map(|(player, order)| Command {
            tick,
            player,
            order,
        });
        self.game.step(&Vec::from_iter(commands));
        self.hasher.write(&self.game.hash().to_le_bytes());
    }

    fn character(&self, player: PlayerId) -> Character {
        self.game.player(player).unwrap().character
    }

    fn random_input(&mut self) -> Input {
        let rng = &mut self.rng;
        let aim = [(); 3].map(|()| rng.random_range(-1.0..1.0));
        let mut input = Input::default()
            .moving([rng.random_range(-0.7..0.7), rng.random_range(-0.3..1.0)])
            .turning(rng.random_range(-120.0..120.0))
            .aiming(aim);
        for &button in Button::ALL {
            let chance = match button {
                Button::Jump | Button::Dodge | Button::ResetGravity => 0.3,
                _ => 0.05,
            };
            if rng.random_bool(chance) {
                input = input.press(button);
            }
        }
        input
    }

    #[track_caller]
    fn assert_hash(&self, expected: &str) {
        assert_eq!(format!("{:016x}", self.hasher.finish()), expected);
    }
}

fn seat(index: u8) -> PlayerId {
    PlayerId::try_from(index).unwrap()
}

fn teleport(character: Character) -> Order {
    Order::Become(Box::new((character, tuning::player())))
}

fn sandbox(scene: &str) -> Arena {
    Arena::new(Arc::new(
        Level::new(formats::load(scene).unwrap().scene).unwrap(),
    ))
}

/// Returns a line of sight from `player` to a random player or loose body.
fn random_sight(trace: &mut Trace, player: PlayerId) -> Sight {
    let players = trace.game.players();
    let mut targets = Vec::from_iter(players.map(|(_, actor)| actor.character.position));
    targets.extend(trace.game.physics().bodies().map(|body| body.pose.position));
    let target = targets[trace.rng.random_range(0..targets.len() as u32) as usize];
    let character = trace.character(player);
    Sight {
        aim: target + character.up * 0.2 - eyes(&character),
        ticks_ago: trace.rng.random_range(0..20),
    }
}

fn random_sandbox_order(trace: &mut Trace, player: PlayerId) -> Option<Order> {
    let roll = trace.rng.random_range(0..2000u32);
    if trace.game.player(player).is_none() {
        return match roll {
            0..20 => Some(Order::Join),
            20..60 => Some(Order::Return),
            _ => None,
        };
    }
    Some(match roll {
        0..80 => Order::Play(trace.random_input()),
        80..100 => Order::Shoot(random_sight(trace, player)),
        100..110 => Order::Ping(random_sight(trace, player)),
        110..190 => Order::LateDodge(trace.rng.random_range(0..20)),
        190..193 => Order::Use(ControllerKind::Walker),
        193 => Order::Use(ControllerKind::Skater),
        194 => Order::Use(ControllerKind::Hover),
        195..198 => Order::Respawn,
        198 => Order::Leave,
        199..202 => {
            let markers = &trace.game.level().scene.markers;
            let index = trace.rng.random_range(0..markers.len().max(1) as u32);
            let position = markers.get(index as usize)?.position(trace.game.time());
            teleport(Character::new(position, Vec3::X))
        }
        _ => return None,
    })
}

#[test]
fn three_players_in_the_sandbox() {
    let mut trace = Trace::new(sandbox("foundry"));
    for next_scene in ["foundry", "cosmos", "skatepark", "foundry"] {
        for _ in 0..ticks(40.0) {
            let mut orders = Vec::new();
            for player in PlayerId::all().take(3) {
                if let Some(order) = random_sandbox_order(&mut trace, player) {
                    orders.push((player, order));
                }
            }
            trace.step(orders);
        }
        trace.step(vec![(PlayerId::FIRST, Order::Reload(sandbox(next_scene)))]);
    }
    trace.assert_hash("b5abe97155242bbd");
}

/// The player who follows the script. It teleports to each objective, and is healed when it is low.
const RUNNER: PlayerId = PlayerId::FIRST;

/// A heist with two players: the runner, and an escort who moves and fights at random near it.
struct Script {
    trace: Trace,
    escort: PlayerId,
    is_escort_fighting: bool,
}

impl Script {
    /// Opens the first sphere, and puts the runner inside it.
    fn start(arena: Arena) -> Self {
        let escort = seat(1);
        let everything = Weapon::ALL
            .into_iter()
            .fold(Loadout::default(), Loadout::with);
        let everything = Upgrade::ALL
            .into_iter()
            .fold(everything, |loadout, upgrade| loadout.upgraded(upgrade, 1));
        let mut script = Self {
            trace: Trace::new(arena),
            escort,
            is_escort_fighting: false,
        };
        script.trace.step(vec![
            (RUNNER, Order::Join),
            (escort, Order::Join),
            (escort, Order::Outfit(everything)),
        ]);
        script.open_sphere();
        script
    }

    fn heist(&self) -> &Heist {
        self.trace.game.heist().unwrap()
    }

    fn open_sphere(&mut self) {
        self.trace.step(vec![
            (RUNNER, Order::Choose(Choice::GoOn)),
            (self.escort, Order::Choose(Choice::GoOn)),
            (RUNNER, Order::Open),
        ]);
        assert_eq!(self.heist().board().phase, Phase::Raid);
        let entry = self.heist().layout().gates[0].shut;
        let plaza = entry.to_world(Vec3::new(22.0, 11.02, 0.0));
        self.stand(plaza, entry.rotation * Vec3::Y);
        self.is_escort_fighting = true;
        self.act(Acts::default(), 15.0);
    }

    fn escort_orders(&mut self) -> Vec<Order> {
        let mut orders = Vec::new();
        let escort = self.trace.character(self.escort);
        if self.trace.game.tick().is_multiple_of(ticks(8.0)) {
            let mut character = self.trace.character(RUNNER);
            character.health = escort.health;
            orders.push(teleport(character));
        }
        if self.trace.rng.random_bool(0.03) {
            orders.push(Order::Play(self.trace.random_input()));
        }
        let enemies = self.heist().foes().flatten();
        let nearest = enemies
            .filter(|enemy| enemy.mood != Mood::Dead)
            .map(|enemy| enemy.middle() - eyes(&escort))
            .min_by(|a, b| a.length().total_cmp(&b.length()));
        let rng = &mut self.trace.rng;
        orders.push(Order::Act(Acts {
            aim: nearest.and_then(Vec3::try_normalize),
            ticks_ago: rng.random_range(0..20),
            fires: rng.random_bool(0.03),
            strikes: rng.random_bool(0.005),
            reloads: rng.random_bool(0.001),
            swaps: rng.random_bool(0.005),
            ..Acts::default()
        }));
        orders
    }

    /// Runs one tick, in which the runner gives `order`.
    fn step(&mut self, order: Order) {
        let mut orders = Vec::new();
        let mut runner = self.trace.character(RUNNER);
        if runner.health < 70.0 {
            runner.health = 100.0;
            orders.push((RUNNER, teleport(runner)));
        }
        orders.push((RUNNER, order));
        if self.is_escort_fighting {
            for order in self.escort_orders() {
                orders.push((self.escort, order));
            }
        }
        self.trace.step(orders);
    }

    /// Stands the runner on a surface, with its gravity shifted to hold it there.
    fn stand(&mut self, position: Vec3, up: Vec3) {
        self.step(teleport(Character::leaning(position + up * 0.1, up)));
        let shift = Input::default().aiming(-up).press(Button::Directional);
        self.step(Order::Play(shift));
    }

    fn act(&mut self, acts: Acts, seconds: f32) {
        for _ in 0..ticks(seconds).max(1) {
            self.step(Order::Act(acts));
        }
    }

    fn hold_use(&mut self, seconds: f32) {
        let acts = Acts {
            uses: true,
            ..Acts::default()
        };
        self.act(acts, seconds);
    }

    fn press_use(&mut self, aim: Vec3) {
        let acts = Acts {
            aim: Some(aim),
            began_using: true,
            ..Acts::default()
        };
        self.act(acts, 0.0);
    }

    fn fire(&mut self, aim: Vec3) {
        let acts = Acts {
            aim: aim.try_normalize(),
            fires: true,
            ..Acts::default()
        };
        self.act(acts, 0.0);
    }

    /// Takes the most valuable piece of this kind, and returns its index and how it was before.
    fn take_loot(&mut self, kind: LootKind) -> (usize, Loot) {
        let pieces = self.heist().loot().enumerate();
        let (index, loot) = pieces
            .filter(|(_, loot)| loot.kind == kind)
            .max_by_key(|(_, loot)| loot.value)
            .unwrap();
        self.stand(loot.position, loot.up);
        self.hold_use(5.0);
        (index, loot)
    }

    /// Takes loot of each kind, throws the relic, and silences the alarm.
    fn rob(&mut self) {
        self.take_loot(LootKind::Salvage);
        self.take_loot(LootKind::Cache);
        let (index, strongbox) = self.take_loot(LootKind::Strongbox);
        let relic = self.heist().loot().nth(index).unwrap();
        self.stand(relic.position, relic.up);
        self.press_use(relic.up);
        self.act(Acts::default(), 1.0);
        self.fire(relic.up + relic.up.any_orthonormal_vector());
        self.stand(strongbox.position, strongbox.up);
        self.hold_use(20.0);
    }

    /// Shoots the enemy in `slot` from where it stands, for two seconds.
    fn attack(&mut self, slot: usize) {
        let target = |script: &Self| script.heist().foes().nth(slot).flatten();
        let enemy = target(self).unwrap();
        self.stand(enemy.position, enemy.rotation * Vec3::Y);
        for _ in 0..ticks(2.0) {
            let Some(enemy) = target(self) else { return };
            self.fire(enemy.middle() - eyes(&self.trace.character(RUNNER)));
        }
    }

    /// Makes the next move of the puzzle, if the core is at rest.
    fn move_core(&mut self) {
        let layout = self.heist().layout().clone();
        let chamber = layout.chamber;
        let corner = Vec3::new(5.4, -chamber.half.y, 5.4);
        self.stand(
            chamber.pose.to_world(corner),
            chamber.pose.rotation * Vec3::Y,
        );
        self.hold_use(3.5);
        let core = self.heist().board().core.unwrap();
        let moves = layout.puzzle.as_ref().unwrap().solve(core.to).unwrap();
        let can_switch = self.heist().pack(RUNNER).unwrap().prompt == Some(Use::Switch);
        if can_switch && let Some(direction) = moves.first() {
            self.press_use(chamber.pose.rotation * direction.vector());
            self.act(Acts::default(), 2.0);
        }
    }

    fn work_on(&mut self, task: Task) {
        if let Some(slot) = task.foe {
            self.attack(slot.into());
        } else if task.job == Job::Core {
            self.move_core();
        } else {
            if let Some((position, up)) = task.site {
                self.stand(position, up);
            }
            self.hold_use(6.0);
        }
    }

    /// Works on the first task on the board that `is_wanted`, if there is one.
    fn work_on_first(&mut self, is_wanted: impl Fn(&Task) -> bool) {
        let tasks = &self.heist().board().tasks;
        if let Some(&task) = tasks.iter().find(|task| is_wanted(task)) {
            self.work_on(task);
        }
    }

    fn unlock_exit(&mut self) {
        for _ in 0..100 {
            self.work_on_first(Task::is_key);
        }
        assert!(self.heist().board().is_unlocked());
    }

    /// Walks both players out of the exit and across the bridge.
    fn cross_bridge(&mut self) {
        self.act(Acts::default(), 3.0);
        let exit = self.heist().layout().gates[1];
        let character = Character::leaning(exit.wall(-3.0), exit.shut.rotation * Vec3::X);
        let outward = exit.shut.rotation * Vec3::NEG_Y;
        let walk = Input::default().heading(outward).moving([0.0, 1.0]);
        self.is_escort_fighting = false;
        for order in [teleport(character), Order::Play(walk)] {
            self.trace
                .step(vec![(RUNNER, order.clone()), (self.escort, order)]);
        }
        self.act(Acts::default(), 20.0);
        self.step(Order::Play(Input::default()));
        assert_eq!(self.heist().board().depth, 1);
    }
}

fn small_heist(seed: u64, purpose: Purpose) -> Arena {
    let contract = Contract {
        seed,
        spheres: 2,
        radius: 200,
        purpose,
    };
    Arena::of_heist(contract).unwrap()
}

/// Robs a sphere whose key objective ends in `finale`, and returns with its exit unlocked.
fn rob_sphere(finale: Job) -> Script {
    let ends_in_finale =
        |arena: &Arena| arena.layout().unwrap().key.last().unwrap()[0].job == finale;
    let mut arenas = (0..).map(|seed| small_heist(seed, Purpose::Heist));
    let mut script = Script::start(arenas.find(ends_in_finale).unwrap());
    script.rob();
    for _ in 0..4 {
        script.work_on_first(|task| !task.is_key() && task.site.is_some());
    }
    script.unlock_exit();
    assert!(script.heist().board().standing(RUNNER).unwrap().kills > 0 || finale != Job::Boss);
    script
}

#[test]
fn a_heist_through_the_boss_and_into_the_next_sphere() {
    let mut script = rob_sphere(Job::Boss);
    script.cross_bridge();
    assert!(script.heist().board().standing(RUNNER).unwrap().banked > 0);
    script.open_sphere();
    script.trace.assert_hash("f1121f56bdfbdb64");
}

#[test]
fn a_heist_through_the_puzzle() {
    rob_sphere(Job::Core).trace.assert_hash("bbed4a7cd408c7e7");
}

#[test]
fn a_heist_through_the_tower_in_which_a_player_drops_out_and_returns() {
    let mut script = rob_sphere(Job::SpinUp);
    script.is_escort_fighting = false;
    for order in [Order::Leave, Order::Return, Order::Leave, Order::Join] {
        script.trace.step(vec![(script.escort, order)]);
        script.act(Acts::default(), 1.0);
    }
    script.trace.assert_hash("3b1274a29f44114a");
}

#[test]
fn the_tutorial_and_then_a_drill() {
    let mut script = Script::start(Arena::of_heist(Contract::LESSON).unwrap());
    for _ in 0..2 {
        script.work_on_first(Task::is_key);
    }
    // The next step asks for a roll, so the runner is dropped from a height.
    let entry = script.heist().layout().gates[0].shut;
    let height = entry.to_world(Vec3::new(22.0, 36.0, 0.0));
    script.stand(height, entry.rotation * Vec3::Y);
    while script.trace.game.landing(RUNNER, 0.1).is_none() {
        script.act(Acts::default(), 0.0);
    }
    script.step(Order::Play(Input::default().press(Button::Dodge)));
    for _ in 0..12 {
        script.work_on_first(Task::is_key);
    }
    assert!(script.heist().board().stage.0 >= 3);

    script.step(Order::Reload(small_heist(5, Purpose::Drill(12))));
    script.open_sphere();
    script.trace.assert_hash("226ecda5fb38e1c4");
}
