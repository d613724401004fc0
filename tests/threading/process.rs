//! Processes that lack threads or memory.

use crate::{draw_workload, run_in_child_process};

#[test]
fn drawing_is_serial_where_threads_cannot_start() {
    // A stack of this size exceeds any address space.
    let variables = [("RUST_MIN_STACK", &*(usize::MAX / 4).to_string()), ("RAYON_NUM_THREADS", "4")];
    run_in_child_process("process::drawing_is_serial_where_threads_cannot_start", &variables, || {
        assert!(std::thread::Builder::new().spawn(|| ()).is_err(), "a thread could still start");
        assert_eq!(draw_workload()?, draw_workload()?);
        Ok(())
    });
}

#[cfg(unix)]
#[test]
fn a_child_of_fork_can_draw_on_new_and_inherited_contexts() {
    use fork::Fork;

    let name = "process::a_child_of_fork_can_draw_on_new_and_inherited_contexts";
    run_in_child_process(name, &[("RAYON_NUM_THREADS", "4")], || {
        let expected = draw_workload()?;
        let mut inherited = scumble::Context::new(800, 600)?;
        inherited.fill_rect(0, 0, 800, 600);
        inherited.flush();
        let (mut reader, mut writer) = std::io::pipe()?;
        if let Fork::Child = fork::fork().unwrap() {
            inherited.fill_style = "red".parse()?;
            inherited.fill_rect(0, 0, 800, 600);
            let is_correct = inherited.pixel(799, 599) == [255, 0, 0, 255] && draw_workload()? == expected;
            std::io::Write::write_all(&mut writer, is_correct.to_string().as_bytes())?;
            std::process::exit(0);
        }
        drop(writer);
        assert_eq!(std::io::read_to_string(&mut reader)?, "true");
        Ok(())
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_canvas_that_cannot_be_allocated_is_an_error() {
    use rustix::process::{Resource, Rlimit, setrlimit};
    use scumble::{Context, ErrorKind, ImageData};

    run_in_child_process("process::a_canvas_that_cannot_be_allocated_is_an_error", &[], || {
        let mut ctx = Context::new(2, 2)?;
        ctx.fill_rect(0, 0, 2, 2);
        setrlimit(Resource::As, Rlimit { current: Some(512 << 20), maximum: None }).unwrap();
        let errors = [
            Context::new(16_000, 16_000).unwrap_err(),
            ctx.resize(16_000, 16_000).unwrap_err(),
            ctx.get_image_data(0, 0, 16_000, 16_000).unwrap_err(),
            ImageData::new(16_000, 16_000).unwrap_err(),
        ];
        assert_eq!(errors.map(|error| error.kind()), [ErrorKind::Io(std::io::ErrorKind::OutOfMemory); 4]);
        assert_eq!((ctx.width(), ctx.pixel(1, 1)), (2, [0, 0, 0, 255]));
        Ok(())
    });
}
