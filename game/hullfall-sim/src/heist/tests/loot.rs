use super::*;

fn find(stage: &mut Stage, fits: impl Fn(&Loot) -> bool) -> (usize, Loot) {
    stage
        .heist()
        .loot()
        .enumerate()
        .find(|(_, loot)| fits(loot))
        .unwrap()
}

#[test]
fn salvage_is_picked_up_in_passing_and_is_quiet() {
    let mut stage = Stage::calm(Job::Boss, 1);
    let (index, salvage) = find(&mut stage, |loot| loot.kind == LootKind::Salvage);
    stage.stand(ONE, (salvage.position, salvage.up));
    assert_eq!(
        (
            stage.pack(ONE).pocketed,
            stage.heist().loot[index].loot.whereabouts
        ),
        (salvage.value, Whereabouts::Gone)
    );
    assert!(stage.board().alarms.is_empty());
}

#[test]
fn a_strongbox_raises_an_alarm_that_spreads_until_it_is_silenced_at_its_source() {
    let mut stage = Stage::calm(Job::Boss, 1);
    let (_, prize) = find(&mut stage, |loot| {
        loot.kind == LootKind::Strongbox && loot.value < tuning::RELIC.start
    });
    stage.stand(ONE, (prize.position, prize.up));
    // Toward the middle of the sphere, and too far off to see or hear anything else.
    let inward = -prize.position.normalize();
    let [near, far] = [160.0, 230.0].map(|metres| {
        stage
            .heist()
            .add_foe(FoeKind::Drone, (prize.position + inward * metres, inward))
            .unwrap()
    });
    stage.hold_use(ONE, tuning::STRONGBOX.1 + 0.2);
    assert_eq!(
        (stage.pack(ONE).pocketed, stage.board().alarms.len()),
        (prize.value, 1)
    );
    stage.hold_use(ONE, 8.0);
    assert_eq!(
        stage.board().alarms.len(),
        1,
        "the siren cannot be reached yet"
    );
    let woke_after =
        stage.wait_until(10.0, |stage| stage.foe(near).is_roused()) + tuning::STRONGBOX.1 + 8.2;
    assert!(
        (woke_after - 160.0 / tuning::ALARM_SPEED).abs() < 0.3,
        "{woke_after}"
    );

    stage.stand(ONE, stage.plaza(22.0, 0.0));
    stage.hold_use(ONE, tuning::SIREN.1 + 0.2);
    assert_eq!(stage.board().alarms.len(), 1, "nor from elsewhere");
    assert!(
        stage.foe(near).middle().distance(prize.position) < 150.0,
        "it is on its way"
    );
    stage.heist().foes[usize::from(near)] = None;
    stage.stand(ONE, (prize.position, prize.up));
    stage.hold_use(ONE, tuning::SIREN.1 + 0.2);
    stage.wait(8.0);
    assert!(stage.board().alarms.is_empty() && !stage.foe(far).is_roused());
}

/// The player has cracked a vault's strongbox, and lifted its relic.
fn with_relic() -> (Stage, usize, u32) {
    let mut stage = Stage::calm(Job::Boss, 1);
    let (index, prize) = find(&mut stage, |loot| loot.value >= tuning::RELIC.start);
    stage.stand(ONE, (prize.position, prize.up));
    stage.hold_use(ONE, tuning::STRONGBOX.1 + 0.2);
    stage.wait(2.0);
    let relic = stage.heist().loot[index].loot;
    stage.stand(ONE, (relic.position, relic.up));
    stage.act(
        ONE,
        Acts {
            began_using: true,
            ..Acts::default()
        },
        0.0,
    );
    assert_eq!(
        (stage.pack(ONE).carrying, stage.pack(ONE).pocketed),
        (Some(index as u16), 0)
    );
    (stage, index, prize.value)
}

#[test]
fn a_thrown_relic_falls_with_its_carriers_gravity_and_otherwise_with_the_fields() {
    for is_shifted in [true, false] {
        let (mut stage, index, _) = with_relic();
        let ((ground, up), across) = (
            stage.plaza(0.0, 20.0),
            (stage.plaza(1.0, 0.0).0 - stage.plaza(0.0, 0.0).0).normalize(),
        );
        stage.stand(ONE, (ground + up * 10.0, up));
        is_shifted.then(|| stage.shift(ONE, across));
        stage.fire_at(ONE, ground + up * 1e4, 0.0);
        let (thrower, start) = (
            stage.character(ONE),
            stage.heist().loot[index].loot.position,
        );
        assert!(stage.flashes.is_empty(), "full hands fire nothing");
        stage.tick([(
            ONE,
            Order::Play(Input::default().press(Button::ResetGravity)),
        )]);
        stage.wait(59.0 / 60.0);
        let gravity = if is_shifted {
            across * 12.0
        } else {
            ground.normalize() * 12.0
        };
        let expected = start + thrower.velocity + up * tuning::THROW.0 + gravity * 0.5;
        assert!(
            stage.heist().loot[index].loot.position.distance(expected) < 0.4,
            "{is_shifted}"
        );
    }
}

#[test]
fn a_relic_is_banked_whether_it_is_carried_or_thrown_through_the_gate() {
    for is_thrown in [true, false] {
        let (mut stage, _, value) = with_relic();
        stage.skip_to(None);
        stage.wait(3.0);
        stage.stand_at_exit(ONE, if is_thrown { -2.0 } else { 2.0 });
        let far = stage.layout().gates[1].shut.to_world(Vec3::NEG_Y * 40.0);
        stage.fire_at(ONE, far, 0.0);
        stage.wait(1.0);
        assert_eq!(
            (stage.standing(ONE).banked, stage.standing(ONE).is_out),
            (value, !is_thrown)
        );
    }
}

#[test]
fn what_a_player_dies_with_is_lost_and_what_they_carried_out_is_not() {
    let mut stage = Stage::calm(Job::Boss, 2);
    stage.skip_to(None);
    stage.wait(3.0);
    stage.fill_pocket(ONE, 300);
    stage.stand_at_exit(ONE, 2.0);
    stage.stand(ONE, stage.plaza(22.0, 0.0));
    stage.fill_pocket(ONE, 50);
    stage.heist().kill(ONE, Death::Wounds);
    stage.tick([]);
    assert_eq!(
        (
            stage.standing(ONE).banked,
            stage.standing(ONE).lost,
            stage.pack(ONE).pocketed
        ),
        (300, 50, 0)
    );
}
