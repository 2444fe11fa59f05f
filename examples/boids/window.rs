//! The window. Macroquad owns the loop, which runs the schedule once a frame and draws what is in the world.

use std::error::Error;
use std::f32::consts::TAU;
use std::fs::File;
use std::time::Instant;

use ecs_core::prelude::*;
use macroquad::color::hsl_to_rgb;
use macroquad::prelude::*;

use crate::flock::{self, Bird, Hawk, Position, Sky, Velocity};
use crate::options::Options;

const NIGHT: Color = Color::from_hex(0x0a0e1c);

pub fn open(world: World, schedule: Schedule, options: Options) {
    let window = Conf {
        window_title: "boids".into(),
        window_width: 1280,
        window_height: 720,
        sample_count: 4,
        ..Conf::default()
    };
    macroquad::Window::from_config(window, async move {
        if let Err(error) = play(world, schedule, options).await {
            // On some platforms the window's loop never returns to `main`.
            eprintln!("{error}");
            std::process::exit(1);
        }
    });
}

async fn play(mut world: World, mut schedule: Schedule, options: Options) -> Result<(), Box<dyn Error>> {
    let (mut frames, mut paused, mut step_ms) = (0, false, 0.0);
    let (mut owed, step_secs) = (0.0, flock::STEP.as_secs_f32());
    while !is_key_pressed(KeyCode::Escape) {
        paused ^= is_key_pressed(KeyCode::Space);
        // At most one step a frame: a fast screen does not hurry the birds, and a slow machine never falls behind.
        owed = (owed + get_frame_time()).min(2.0 * step_secs);
        if !paused && owed >= step_secs {
            owed -= step_secs;
            let started = Instant::now();
            schedule.run(&mut world, flock::STEP)?;
            frames += 1;
            // Averaged, to be readable.
            step_ms += (started.elapsed().as_secs_f32() * 1000.0 - step_ms) / frames.min(30) as f32;
        }

        draw_sky(&world);
        let (birds, threads) = (flock::count(&world), schedule.threads());
        draw_readout(&[
            &format!("birds {birds}   threads {threads}   simulation {step_ms:.1} ms"),
            if paused { "space resumes   escape quits" } else { "space pauses    escape quits" },
        ]);

        if options.frames == Some(frames) {
            return options.screenshot.as_deref().map_or(Ok(()), save_screenshot);
        }
        next_frame().await;
    }
    Ok(())
}

fn draw_sky(world: &World) {
    clear_background(NIGHT);
    let sky = world.resource::<Sky>().expect("`populate` inserts the sky");
    // Fills a window of any shape, and crops the rest.
    let zoom = (vec2(screen_width(), screen_height()) / sky.size).max_element();

    for (position, velocity) in world.query::<(&Position, &Velocity)>().filtered::<With<Bird>>() {
        let hue = velocity.0.to_angle() / TAU + 0.5;
        draw_dart(position.0 * zoom, velocity.0, 3.0 * zoom, hsl_to_rgb(hue, 0.8, 0.66));
    }
    for (position, velocity) in world.query::<(&Position, &Velocity)>().filtered::<With<Hawk>>() {
        draw_dart(position.0 * zoom, velocity.0, 12.0 * zoom, WHITE);
    }
}

fn draw_dart(centre: Vec2, heading: Vec2, reach: f32, colour: Color) {
    let ahead = heading.normalize_or_zero() * reach;
    let side = ahead.perp() * 0.4;
    draw_triangle(centre + ahead, centre - ahead + side, centre - ahead - side, colour);
}

fn draw_readout(lines: &[&str]) {
    let width = lines.iter().map(|line| measure_text(line, None, 16, 1.0).width).fold(0.0, f32::max);
    draw_rectangle(12.0, 12.0, width + 24.0, lines.len() as f32 * 20.0 + 14.0, NIGHT);
    for (row, line) in lines.iter().enumerate() {
        draw_text(line, 24.0, 33.0 + row as f32 * 20.0, 16.0, WHITE);
    }
}

fn save_screenshot(path: &str) -> Result<(), Box<dyn Error>> {
    // `export_png` panics on a file that it cannot write.
    File::create(path).map_err(|error| format!("cannot write {path}: {error}"))?;
    get_screen_data().export_png(path);
    Ok(())
}
