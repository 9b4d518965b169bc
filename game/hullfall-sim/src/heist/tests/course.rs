use super::*;

#[test]
fn the_gate_stays_shut_until_everyone_is_ready() {
    let mut game = Game::new(arena(Job::Boss));
    let mut phase_after = |orders: &[(PlayerId, Order)]| {
        let tick = game.tick();
        game.step(&Vec::from_iter(
            orders
                .iter()
                .cloned()
                .chain([(ONE, Order::Open)])
                .map(|(player, order)| Command {
                    tick,
                    player,
                    order,
                }),
        ));
        game.heist().unwrap().board().phase
    };
    assert_eq!(
        phase_after(&[(ONE, Order::Join), (two(), Order::Join)]),
        Phase::Muster
    );
    assert_eq!(
        phase_after(&[(ONE, Order::Choose(Choice::GoOn))]),
        Phase::Muster
    );
    assert_eq!(
        phase_after(&[(two(), Order::Choose(Choice::GoOn))]),
        Phase::Raid
    );
}

#[test]
fn a_player_walks_in_and_there_is_no_way_back() {
    let mut stage = Stage {
        is_calm: true,
        ..Stage::opened(Job::Boss, 1)
    };
    let gate = stage.layout().gates[0];
    let inward = gate.shut.rotation * Vec3::Y;
    stage.tick([(
        ONE,
        Order::Play(Input::default().heading(inward).moving([0.0, 1.0])),
    )]);
    stage.wait_until(10.0, |stage| {
        gate.beyond(stage.character(ONE).position) < -6.0
    });
    stage.tick([(ONE, Order::Play(Input::default()))]);
    stage.wait(3.0);
    stage.shift(ONE, -inward);
    stage.wait(4.0);
    assert!(
        (-1.0..0.0).contains(&gate.beyond(stage.character(ONE).position)),
        "they lie against the gate"
    );
    assert_eq!(stage.standing(ONE).condition, Condition::Up);
}

#[test]
fn one_who_lingers_or_joins_late_watches_and_one_who_drops_comes_back_as_they_were() {
    let mut stage = Stage {
        is_calm: true,
        ..Stage::opened(Job::Boss, 2)
    };
    stage.stand(ONE, stage.plaza(22.0, 0.0));
    stage.wait(tuning::STRAGGLING.0 - 1.0);
    assert_eq!(stage.standing(two()).condition, Condition::Up);
    stage.wait(1.1 + tuning::GATE_TIME);
    let third = PlayerId::try_from(2).unwrap();
    stage.tick([(third, Order::Join)]);
    assert_eq!(
        [two(), third].map(|id| stage.standing(id).condition),
        [Condition::Late; 2]
    );

    stage.tick([(two(), Order::Leave), (third, Order::Leave)]);
    stage.fill_pocket(ONE, 70);
    let here = stage.character(ONE).position;
    stage.tick([(ONE, Order::Leave)]);
    stage.wait(5.0);
    stage.tick([(ONE, Order::Return)]);
    assert!(stage.character(ONE).position.distance(here) < 0.1);
    assert_eq!(
        (stage.pack(ONE).pocketed, stage.board().phase),
        (70, Phase::Raid)
    );
}

#[test]
fn the_gate_closes_slowly_and_for_good_on_whoever_is_in_it_or_behind_it() {
    let mut stage = Stage::calm(Job::Boss, 3);
    let (third, gate) = (PlayerId::try_from(2).unwrap(), stage.layout().gates[1]);
    stage.skip_to(None);
    stage.wait(3.0);
    [ONE, two(), third]
        .into_iter()
        .for_each(|id| stage.fill_pocket(id, 100));
    stage.run_out_the_clock();
    stage.wait(tuning::CLOSING_TIME * 0.5);
    let gap = gate.gap(
        stage
            .board()
            .fixtures
            .exit
            .openness(stage.game.tick() as f64),
    );
    assert!(
        (6.0..8.0).contains(&gap),
        "half of a 14 m bridge is open: {gap}"
    );
    assert!(stage.board().tasks.is_empty(), "no more time can be bought");
    stage.stand_at_exit(ONE, 4.0);
    stage.stand_at_exit(two(), 0.0);
    stage.wait_until(tuning::CLOSING_TIME * 0.5 + 0.1, |stage| {
        stage.board().phase != Phase::Raid
    });

    let deaths = Vec::from_iter(
        stage
            .notices
            .iter()
            .filter(|notice| matches!(notice, Notice::Died(..))),
    );
    assert_eq!(
        deaths,
        [
            &Notice::Died(two(), Death::Crushed),
            &Notice::Died(third, Death::LeftBehind)
        ]
    );
    assert_eq!(
        [ONE, two(), third].map(|id| (stage.standing(id).banked, stage.standing(id).lost)),
        [(100, 0), (0, 100), (0, 100)]
    );
    stage.shift(ONE, gate.shut.rotation * Vec3::Y);
    stage.wait(4.0);
    assert!(gate.beyond(stage.character(ONE).position) > 0.0);
}

#[test]
fn a_gate_that_is_still_locked_when_the_clock_runs_out_stays_so() {
    let mut stage = Stage::calm(Job::Boss, 1);
    stage.run_out_the_clock();
    stage.wait_until(tuning::CLOSING_TIME + 1.0, |stage| {
        stage.board().phase == Phase::Over(Outcome::Lost)
    });
    assert!(!stage.notices.contains(&Notice::Unlocked));
    assert_eq!(
        stage.standing(ONE).condition,
        Condition::Dead(Death::LeftBehind)
    );
}

/// The first has got out with 100 credits, and the second has died.
fn on_the_bridge() -> Stage {
    let mut stage = Stage::calm(Job::Boss, 2);
    stage.skip_to(None);
    stage.wait(3.0);
    stage.fill_pocket(ONE, 100);
    stage.heist().kill(two(), Death::Wounds);
    stage.stand_at_exit(ONE, -3.0);
    let outward = stage.layout().gates[1].shut.rotation * Vec3::NEG_Y;
    stage.tick([(
        ONE,
        Order::Play(Input::default().heading(outward).moving([0.0, 1.0])),
    )]);
    assert_eq!(stage.standing(ONE).banked, 0);
    stage.wait(1.0);
    assert_eq!(
        stage.standing(ONE).banked,
        100,
        "it is banked as they pass the gate"
    );
    stage.wait_until(3.0, |stage| stage.board().phase == Phase::Muster);
    stage
}

#[test]
fn the_crew_crosses_the_bridge_and_goes_on_and_clearing_the_last_sphere_wins() {
    let mut stage = on_the_bridge();
    assert_eq!(
        (
            stage.standing(two()).condition,
            stage.game.around(two()).0.zone()
        ),
        (Condition::Up, 1)
    );
    let go_on = || {
        [
            (ONE, Order::Choose(Choice::GoOn)),
            (two(), Order::Choose(Choice::GoOn)),
            (ONE, Order::Open),
        ]
    };
    stage.tick(go_on());
    assert_eq!(
        stage.board().phase,
        Phase::Muster,
        "the first has not crossed yet"
    );
    stage.wait_until(20.0, |stage| stage.game.around(ONE).0.zone() == 1);
    stage.tick(
        go_on()
            .into_iter()
            .chain([(ONE, Order::Play(Input::default()))]),
    );
    assert_eq!((stage.board().phase, stage.board().depth), (Phase::Raid, 1));
    assert!(
        stage.heist().threat.level >= tuning::THREAT.2,
        "depth raises the threat"
    );
    let least = stage
        .heist()
        .loot()
        .filter(|loot| loot.kind == LootKind::Strongbox)
        .map(|loot| loot.value)
        .min();
    assert!(
        least.unwrap() as f32
            >= (tuning::STRONGBOX.0.start as f32 * (1.0 + tuning::DEPTH_BONUS)).floor()
    );

    stage.skip_to(None);
    [ONE, two()]
        .into_iter()
        .for_each(|id| stage.stand_at_exit(id, 12.0));
    stage.wait_until(1.0, |stage| {
        stage.board().phase == Phase::Over(Outcome::Won)
    });
    stage.wait(0.5);
    assert_eq!(
        [ONE, two()]
            .map(|id| stage.standing(id))
            .map(|one| (one.spheres, one.is_out)),
        [(2, true), (1, true)]
    );
}

#[test]
fn the_run_ends_when_everyone_has_gone_home() {
    let mut stage = on_the_bridge();
    stage.tick([(ONE, Order::Choose(Choice::Home))]);
    assert_eq!(stage.board().phase, Phase::Muster);
    stage.tick([(two(), Order::Choose(Choice::Home))]);
    assert_eq!(
        (stage.board().phase, stage.standing(ONE).banked),
        (Phase::Over(Outcome::Home), 100)
    );
}
