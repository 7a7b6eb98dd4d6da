use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crdsmith_tests::Run;

/// How long a command takes to succeed.
pub fn time(command: &mut Command) -> Duration {
    let started = Instant::now();
    command.run().succeeds();
    started.elapsed()
}

/// The median times of two pieces of work that take turns, so that both meet the same machine.
pub fn side_by_side(
    rounds: usize,
    mut first: impl FnMut(usize) -> Duration,
    mut second: impl FnMut(usize) -> Duration,
) -> (Duration, Duration) {
    let (firsts, seconds) = (0..rounds).map(|round| (first(round), second(round))).unzip();
    (median(firsts), median(seconds))
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// What one run of a command took, and how it ended.
pub struct Cost {
    pub time: Duration,
    /// The most memory that it had resident, by Linux's high-water mark.
    pub mebibytes: u64,
    pub code: Option<i32>,
    pub stderr: String,
}

pub fn cost(command: &mut Command) -> Cost {
    let (stderr, started) = (tempfile::NamedTempFile::new().unwrap(), Instant::now());
    let mut child = command.stdout(Stdio::null()).stderr(stderr.reopen().unwrap()).spawn().unwrap();
    let mut kibibytes = 0;
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let mark =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
        kibibytes = mark.unwrap_or(kibibytes);
        std::thread::sleep(Duration::from_millis(1));
    }
    let (time, code) = (started.elapsed(), child.wait().unwrap().code());
    Cost { time, mebibytes: kibibytes >> 10, code, stderr: std::fs::read_to_string(stderr.path()).unwrap() }
}

pub fn report(ours: &str, theirs: &str, (our_time, their_time): (Duration, Duration)) {
    println!("| Work | Time |\n|---|---|\n| {ours} | {our_time:.3?} |\n| {theirs} | {their_time:.3?} |\n");
    let ratio = our_time.as_secs_f64() / their_time.as_secs_f64();
    println!("The first takes {ratio:.3} times as long as the second, which takes {:.1} times as long.\n", 1.0 / ratio);
}
