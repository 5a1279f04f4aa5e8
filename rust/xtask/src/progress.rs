//! Shows that a long step is moving: a spinner on a terminal, an occasional line in a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

const LOG_INTERVAL: Duration = Duration::from_secs(10);

pub struct Progress {
    spinner: ProgressBar,
    last_logged: Mutex<Instant>,
}

impl Progress {
    pub fn start(title: &str) -> Self {
        eprintln!("{title}");
        let style = ProgressStyle::with_template("  {spinner} {elapsed} {wide_msg}");
        let spinner = ProgressBar::new_spinner().with_style(style.expect("a valid template"));
        spinner.enable_steady_tick(Duration::from_millis(120));
        Self { spinner, last_logged: Mutex::new(Instant::now()) }
    }

    pub fn status(&self, text: &str) {
        if self.spinner.is_hidden()
            && let Ok(mut last) = self.last_logged.lock()
            && last.elapsed() >= LOG_INTERVAL
        {
            *last = Instant::now();
            eprintln!("  {text}");
        }
        self.spinner.set_message(text.to_owned());
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.spinner.finish_and_clear();
    }
}
