//! The rules that every move of a game's own follows.

use anydown::glam::Vec3;
use anydown::motion::{
    Button, Character, Event, Flyer, Input, Limits, Move, MoveContext, MoveId, MoveRole, MoveSet,
    MoveStatus, Power, Reason, Skater, Stance, Walker,
};
use anydown::scene::Trigger;
use anydown::{Level, Placement, Scene, Shape, Solid};

use crate::own_moves::{Dash, DashState};
use crate::playground::own_moves;
use crate::support::{assert_about, assert_near};

const DASH: MoveId = MoveId::Custom(0);
const WELL: MoveId = MoveId::Custom(1);

struct Game {
    level: Level,
    moves: MoveSet,
    character: Character,
    rate: f64,
    tick: u32,
}

impl Game {
    /// Returns a game in which a walker stands on a floor, facing a wall 20 m away along X.
    fn new(moves: MoveSet, rate: f64) -> Self {
        let wall =
            Solid::new(Shape::cuboid([2.0, 9.0, 9.0])).placed(Placement::at([21.0, 0.0, 0.0]));
        let scene = Scene::default()
            .ambient([0.0, -10.0, 0.0])
            .solid(Solid::new(Shape::Plane))
            .solid(wall);
        Self {
            level: Level::new(scene).unwrap(),
            moves,
            character: Character::new(Vec3::ZERO, Vec3::X),
            rate,
            tick: 0,
        }
    }

    /// Runs for `seconds`, and returns the events. A press counts only on the first tick.
    fn run(&mut self, seconds: f64, mut input: Input) -> Vec<Event> {
        let mut events = Vec::new();
        for _ in 0..(seconds * self.rate).round() as u32 {
            let time = f64::from(self.tick) / self.rate;
            let around = self.level.surroundings(time, self.rate.recip());
            let around = around.moves(&self.moves);
            events.extend(
                Walker::default()
                    .step(&mut self.character, &input, &around)
                    .iter(),
            );
            input = input.continued();
            self.tick += 1;
        }
        events
    }

    /// Presses `button`, runs for `seconds`, and returns why moves were refused or ended.
    fn press(&mut self, button: Button, seconds: f64) -> Vec<Reason> {
        reasons(&self.run(seconds, Input::default().aiming(Vec3::Y).press(button)))
    }
}

fn reasons(events: &[Event]) -> Vec<Reason> {
    let reason = |event: &Event| match *event {
        Event::MoveRefused { reason, .. } | Event::MoveEnded { reason, .. } => Some(reason),
        _ => None,
    };
    events.iter().filter_map(reason).collect()
}

/// A move that holds some numbers in its state, and signals each of them once.
struct Chatter {
    count: usize,
    limits: Limits,
}

impl Move for Chatter {
    type State = Vec<f32>;

    fn role(&self) -> MoveRole {
        MoveRole::Modifier
    }

    fn button(&self) -> Option<Button> {
        Some(Button::Custom8)
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn works_knocked_down(&self) -> bool {
        true
    }

    fn start(&self, state: &mut Vec<f32>, _: &mut MoveContext<'_, '_>) -> Result<(), Reason> {
        *state = vec![1.0; self.count];
        Ok(())
    }

    fn update(&self, state: &mut Vec<f32>, context: &mut MoveContext<'_, '_>) -> MoveStatus {
        for &value in state.iter() {
            context.signal(7, value);
        }
        context.set_velocity(Vec3::NAN);
        MoveStatus::Finished
    }
}

fn chatters(count: usize, limits: Limits) -> MoveSet {
    let mut moves = MoveSet::default();
    for _ in 0..MoveSet::CAPACITY {
        moves.add(Chatter { count, limits }).unwrap();
    }
    moves
}

#[test]
fn a_dash_lasts_its_duration_drains_the_pool_and_cools_down() {
    for rate in [30.0, 60.0, 240.0] {
        let mut game = Game::new(own_moves(), rate);
        assert_eq!(game.press(Button::Custom1, 0.2), []);
        assert_near(game.character.position, [4.0, 0.0, 0.0], 1e-3);
        assert_eq!(game.character.moves.driver(), Some(DASH));
        assert_eq!(
            reasons(&game.run(1.0 / rate, Input::default())),
            [Reason::Duration]
        );
        assert_about(game.character.powers.energy(), 0.9, 1e-3);
        assert_eq!(game.press(Button::Custom1, 0.3), [Reason::Cooldown]);
        assert_eq!(game.press(Button::Custom1, 0.3), [Reason::Duration]);
    }
}

#[test]
fn a_dash_remembers_that_it_is_spent_until_the_character_lands() {
    let mut game = Game::new(own_moves(), 60.0);
    game.character.teleport([0.0, 8.0, 0.0]);
    game.press(Button::Custom1, 0.6);
    assert!(game.character.moves.state::<DashState>(DASH).is_spent);
    assert_eq!(game.press(Button::Custom1, 2.0), [Reason::Unavailable]);
    assert_eq!(game.press(Button::Custom1, 0.3), [Reason::Duration]);
}

#[test]
fn a_dash_into_a_wall_stops_there_and_signals() {
    let mut game = Game::new(own_moves(), 30.0);
    game.character.teleport([18.0, 0.0, 0.0]);
    let events = game.run(0.5, Input::default().press(Button::Custom1));
    assert_about(game.character.position.x, 19.7, 1e-3);
    assert!(events.iter().any(|event| matches!(
        *event,
        Event::MoveSignal { id: DASH, code: Dash::BUMPED, value, .. } if (value - 20.0).abs() < 0.01
    )));
}

#[test]
fn a_skater_and_a_flyer_dash_too() {
    let game = Game::new(own_moves(), 60.0);
    let [mut skater, mut flyer] = [game.character; 2];
    let mut input = Input::default().press(Button::Custom1);
    for tick in 0..12 {
        let around = game.level.surroundings(f64::from(tick) / 60.0, 1.0 / 60.0);
        Skater::default().step(&mut skater, &input, &around.moves(&game.moves));
        Flyer::default().step(&mut flyer, &input, &around.moves(&game.moves));
        input = input.continued();
    }
    assert_about(skater.position.x, 4.0, 1e-3);
    assert_about(flyer.position.x, 4.0, 1e-3);
}

#[test]
fn a_teleport_a_knockdown_and_a_change_of_set_each_end_a_dash() {
    type Interrupt = fn(&mut Game);
    let interruptions: [(Interrupt, Reason); 3] = [
        (
            |game| game.character.teleport(Vec3::ZERO),
            Reason::Teleported,
        ),
        (
            |game| assert!(game.character.hit(0.0, 1.0)),
            Reason::KnockedDown,
        ),
        (|game| game.moves = MoveSet::default(), Reason::Removed),
    ];
    for (interrupt, reason) in interruptions {
        let mut game = Game::new(own_moves(), 60.0);
        game.press(Button::Custom1, 0.1);
        interrupt(&mut game);
        assert_eq!(reasons(&game.run(0.05, Input::default())), [reason]);
        assert_eq!(game.character.moves.active().count(), 0);
    }
}

#[test]
fn a_gravity_move_replaces_the_field_until_the_pool_is_empty() {
    for rate in [30.0, 60.0, 240.0] {
        let mut game = Game::new(own_moves(), rate);
        game.run(0.1, Input::default());
        game.press(Button::Custom2, 1.0);
        assert_eq!(game.character.moves.power(), Some(WELL));
        assert_near(game.character.velocity, [0.0, 15.0, 0.0], 0.01);
        assert_near(game.character.up, Vec3::NEG_Y, 1e-3);
        // The pool of 100 lasts for 4 seconds.
        assert_eq!(reasons(&game.run(2.9, Input::default())), []);
        assert_eq!(reasons(&game.run(0.2, Input::default())), [Reason::Energy]);
        assert_eq!(game.character.gravity, Vec3::NEG_Y * 10.0);
        assert_eq!(game.press(Button::Custom2, 0.1), [Reason::Energy]);
    }
}

#[test]
fn a_gravity_move_and_the_built_in_powers_replace_each_other() {
    let mut game = Game::new(own_moves(), 60.0);
    game.press(Button::Directional, 0.1);
    let events = game.run(1.0, Input::default().press(Button::Custom2));
    assert!(matches!(
        events[0],
        Event::PowerEnded {
            power: Power::Directional,
            reason: Reason::Replaced,
            ..
        }
    ));
    assert_eq!(game.press(Button::Directional, 0.1), [Reason::Replaced]);
    assert_near(game.character.gravity, [0.0, 10.0, 0.0], 1e-5);
    game.press(Button::Custom2, 0.1);
    assert_eq!(game.press(Button::ResetGravity, 0.1), [Reason::Reset]);
    assert_eq!(game.character.gravity, Vec3::NEG_Y * 10.0);
}

#[test]
fn a_gravity_move_lasts_through_a_knockdown_in_which_none_starts() {
    let mut game = Game::new(own_moves(), 60.0);
    game.press(Button::Custom2, 0.1);
    game.character.hit(0.0, 2.0);
    assert_eq!(game.press(Button::Custom1, 0.1), [Reason::KnockedDown]);
    assert_eq!(game.character.stance, Stance::Ragdoll);
    assert_near(game.character.gravity, [0.0, 15.0, 0.0], 1e-3);
}

#[test]
fn a_move_with_a_range_needs_a_surface_along_the_aim() {
    for (range, reason) in [(19.0, Reason::NoSurface), (21.0, Reason::Finished)] {
        let mut game = Game::new(chatters(0, Limits::default().range(range)), 60.0);
        let events = game.run(0.1, Input::default().press(Button::Custom8));
        assert_eq!(reasons(&events), [reason; 8]);
    }
}

#[test]
fn no_event_is_dropped_however_many_are_equal_even_during_a_knockdown() {
    let mut game = Game::new(chatters(11, Limits::default()), 60.0);
    game.character.hit(0.0, 2.0);
    let events = game.run(0.1, Input::default().press(Button::Custom8));
    assert_eq!(events.len(), 8 * (11 + 2));
    assert!(game.character.velocity.is_finite());
}

#[test]
fn a_state_that_is_too_large_and_a_bad_set_are_reported() {
    let mut game = Game::new(chatters(12, Limits::default()), 60.0);
    assert_eq!(game.press(Button::Custom8, 0.1), [Reason::StateTooLarge; 8]);

    let full = game.moves.add(Dash { speed: 1.0 }).unwrap_err();
    assert!(full.cause().contains("at most 8"));
    let limits = Limits::default().duration(-1.0);
    let invalid = MoveSet::default().add(Chatter { count: 0, limits });
    assert_eq!(invalid.unwrap_err().path(), "moves[0].duration");
}

#[test]
fn a_trigger_that_is_removed_is_exited_and_a_change_of_origin_crosses_none() {
    let mut game = Game::new(MoveSet::default(), 60.0);
    let zone = |x| Trigger::new("zone", Shape::sphere(2.0), Placement::at([x, 0.0, 0.0]));
    game.level.scene.triggers = vec![zone(0.0)];
    assert!(matches!(
        game.run(0.1, Input::default())[..],
        [Event::Entered { .. }]
    ));

    game.level.scene.triggers = vec![zone(0.0), zone(-50.0)];
    game.character.rebase([-50.0, 0.0, 0.0]);
    assert_eq!(game.run(0.1, Input::default()), []);

    game.level.scene.triggers.clear();
    let events = game.run(0.1, Input::default());
    assert!(matches!(events[..], [Event::Exited { trigger, .. }] if trigger.0 == 1));
}

/// A move that costs 40 units of energy at once.
struct Burst;

impl Move for Burst {
    type State = ();

    fn role(&self) -> MoveRole {
        MoveRole::Modifier
    }

    fn button(&self) -> Option<Button> {
        Some(Button::Custom1)
    }

    fn start(&self, (): &mut (), context: &mut MoveContext<'_, '_>) -> Result<(), Reason> {
        if context.spend_energy(40.0) {
            Ok(())
        } else {
            Err(Reason::Energy)
        }
    }

    fn update(&self, (): &mut (), _: &mut MoveContext<'_, '_>) -> MoveStatus {
        MoveStatus::Finished
    }
}

#[test]
fn a_move_spends_energy_only_while_there_is_enough() {
    let mut game = Game::new(MoveSet::default().with(Burst).unwrap(), 60.0);
    for reason in [Reason::Finished, Reason::Finished, Reason::Energy] {
        assert_eq!(game.press(Button::Custom1, 0.05), [reason]);
    }
    // The pool has recharged by 20 a second meanwhile.
    assert_about(game.character.powers.energy(), 0.23, 0.01);
}
