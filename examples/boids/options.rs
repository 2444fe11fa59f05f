//! The command line.

pub const USAGE: &str = "\
usage: boids [options]
  --birds N          how many birds (30000)
  --threads N        how many threads (one for each core)
  --frames N         stop after N frames
  --screenshot FILE  save the last of those frames, to a name that ends in .png
  --headless         open no window, and print how the flock has aligned after --frames (600)";

pub struct Options {
    pub birds: usize,
    pub threads: Option<usize>,
    pub frames: Option<usize>,
    pub screenshot: Option<String>,
    pub headless: bool,
}

impl Options {
    pub fn parse(mut words: impl Iterator<Item = String>) -> Result<Self, String> {
        let mut options = Self { birds: 30_000, threads: None, frames: None, screenshot: None, headless: false };
        while let Some(flag) = words.next() {
            let mut number = || {
                let number = words.next().and_then(|word| word.parse().ok()).filter(|&number| number > 0);
                number.ok_or(format!("`{flag}` needs a whole number above zero"))
            };
            match flag.as_str() {
                "--birds" => options.birds = number()?,
                "--threads" => options.threads = Some(number()?),
                "--frames" => options.frames = Some(number()?),
                "--screenshot" => {
                    let file = words.next().filter(|file| file.ends_with(".png"));
                    options.screenshot = Some(file.ok_or("`--screenshot` needs a name that ends in .png")?);
                }
                "--headless" => options.headless = true,
                _ => return Err(format!("unknown option `{flag}`")),
            }
        }
        if options.screenshot.is_some() && (options.headless || options.frames.is_none()) {
            return Err("`--screenshot` needs `--frames`, and a window".into());
        }
        Ok(options)
    }
}
