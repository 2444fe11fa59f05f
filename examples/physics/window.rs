//! The window. Each frame gives the schedule the time that has passed, and the stage cuts that into steps.

use std::time::Duration;

use ecs_core::prelude::*;
use macroquad::prelude::*;

use crate::Options;
use crate::engine::{self, Body, Drawn, Shape};
use crate::scene::Laser;

/// In metres.
const VIEW_HEIGHT: f32 = 14.0;

pub fn open(world: World, schedule: Schedule, options: Options) {
    let window = Conf { window_title: "physics".into(), window_width: 1280, window_height: 720, ..Conf::default() };
    macroquad::Window::from_config(window, async move {
        if let Err(error) = play(world, schedule, options).await {
            // On some platforms the window's loop never returns to `main`.
            eprintln!("error: {error}");
            std::process::exit(1);
        }
    });
}

async fn play(mut world: World, mut schedule: Schedule, options: Options) -> Result<(), Error> {
    while !is_key_pressed(KeyCode::Escape) && options.seconds.is_none_or(|seconds| get_time() < seconds.into()) {
        // At this speed there are three steps a second, and all that moves between them is the blend.
        let speed = if is_key_down(KeyCode::Space) { 0.05 } else { 1.0 };
        schedule.run(&mut world, Duration::from_secs_f32(speed * get_frame_time().clamp(0.0, 0.25)))?;
        draw(&world);
        next_frame().await;
    }
    Ok(())
}

fn draw(world: &World) {
    clear_background(Color::from_hex(0x0a0e1c));
    let width = VIEW_HEIGHT * screen_width() / screen_height();
    set_camera(&Camera2D::from_display_rect(Rect::new(-width / 2.0, -1.0, width, VIEW_HEIGHT)));

    for (body, Drawn(pose)) in world.query::<(&Body, &Drawn)>() {
        let (x, y) = pose.translation.into();
        match body.shape {
            Shape::Ball { radius } => draw_circle(x, y, radius, SKYBLUE),
            Shape::Block { size } => {
                let color = if body.is_fixed { GRAY } else { ORANGE };
                let params = DrawRectangleParams { offset: vec2(0.5, 0.5), rotation: pose.rotation.angle(), color };
                draw_rectangle_ex(x, y, size.x, size.y, params);
            }
        }
    }
    for Laser { from, to, .. } in world.query::<&Laser>() {
        draw_line(from.x, from.y, to.x, to.y, 0.06, RED);
    }

    set_default_camera();
    let (bodies, (handles, _)) = (world.query::<&Body>().count(), engine::handles(world));
    let readout = format!("bodies {bodies}   handles {handles}   hold space for slow motion   escape quits");
    draw_text(&readout, 24.0, 33.0, 16.0, WHITE);
}
