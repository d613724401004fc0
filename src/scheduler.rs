//! Runs owned tasks on the calling thread and on helpers from rayon's pool.
//!
//! A rayon scope runs the caller's other jobs while it waits, and it waits for helpers that have not started. Either
//! can deadlock the caller. Here helpers are only offered through `rayon::spawn`. The caller runs every task that no
//! helper has taken, and then waits for the tasks that are running. A helper that starts late finds no task and returns.
//!
//! Tasks never call user code, so a running task always finishes.

use std::any::Any;
use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak};

/// An idle thread polls this many times, for about 100 microseconds, because waking it from sleep takes about as long.
const POLL_COUNT: usize = 200;

thread_local! {
    /// A task runs any parallel work of its own serially, so it never waits for another thread's tasks.
    static IS_IN_TASK: Cell<bool> = const { Cell::new(false) };
}

/// A set of tasks that decides which of them are ready. Its methods other than `run_task` run under the queue's lock.
pub(crate) trait Workload: Send + 'static {
    type Task: Send;
    type Output: Send;

    /// The number of tasks that `take_task` would return now, or an upper bound that is 0 only if there are none.
    fn count_ready_tasks(&self) -> usize;

    fn take_task(&mut self) -> Option<Self::Task>;

    /// Consumes `task`, so that its shared references are released before the caller can observe its completion.
    fn run_task(task: Self::Task) -> Self::Output;

    fn complete_task(&mut self, output: Self::Output);

    /// Whether more tasks are likely soon, so that an idle helper should poll for them before it leaves.
    fn expects_tasks(&self) -> bool {
        false
    }
}

/// Shares a [`Workload`] between its owner and helper threads.
pub(crate) struct TaskQueue<W: Workload> {
    shared: Arc<Shared<W>>,
}

struct Shared<W> {
    state: Mutex<State<W>>,
    task_completed: Condvar,
    /// Incremented when a task completes or becomes ready, so that a thread can poll without the lock.
    change_count: AtomicUsize,
    /// The process that created the queue. Its helpers do not exist in a child of `fork`.
    process_id: u32,
}

struct State<W> {
    workload: W,
    running_count: usize,
    /// Helpers that have been spawned and have not returned, whether or not they have started.
    helper_count: usize,
    max_helper_count: usize,
    is_owner_waiting: bool,
    is_closed: bool,
    /// The payload of the first task that panicked, which the owner resumes.
    panic_payload: Option<Box<dyn Any + Send>>,
}

impl<W: Workload> TaskQueue<W> {
    pub fn new(workload: W) -> Self {
        let state = State {
            workload,
            running_count: 0,
            helper_count: 0,
            max_helper_count: 0,
            is_owner_waiting: false,
            is_closed: false,
            panic_payload: None,
        };
        let shared = Shared {
            state: Mutex::new(state),
            task_completed: Condvar::new(),
            change_count: AtomicUsize::new(0),
            process_id: get_process_id(),
        };
        Self { shared: Arc::new(shared) }
    }

    /// The queue in `slot`, or a new one if there is none or if it was created before a `fork`.
    pub fn get_or_create(slot: &mut Option<Self>) -> &Self
    where
        W: Default,
    {
        slot.take_if(|queue| queue.shared.process_id != get_process_id());
        slot.get_or_insert_with(|| Self::new(W::default()))
    }

    /// Applies `change` to the workload, and offers its ready tasks to helpers without waiting for them.
    pub fn update<T>(&self, change: impl FnOnce(&mut W) -> T) -> T {
        let max_helper_count = get_thread_count() - 1;
        let mut state = self.shared.lock_state();
        state.max_helper_count = max_helper_count;
        let result = change(&mut state.workload);
        if state.workload.count_ready_tasks() > 0 {
            self.shared.change_count.fetch_add(1, Ordering::Relaxed);
        }
        self.shared.unlock_and_spawn_helpers(state);
        result
    }

    /// Runs tasks on this thread until `poll` returns a value.
    pub fn run_until<T>(&self, mut poll: impl FnMut(&mut W) -> Option<T>) -> T {
        let shared = &self.shared;
        let mut state = shared.lock_state();
        loop {
            if let Some(payload) = state.panic_payload.take() {
                drop(state);
                panic::resume_unwind(payload);
            }
            if let Some(result) = poll(&mut state.workload) {
                shared.unlock_and_spawn_helpers(state);
                return result;
            }
            state = match state.workload.take_task() {
                Some(task) => shared.run_task(state, task),
                None => shared.wait_for_completion(state),
            };
        }
    }
}

/// Abandons the tasks that have not started, and waits for the others so that their memory is released on return.
impl<W: Workload> Drop for TaskQueue<W> {
    fn drop(&mut self) {
        if self.shared.process_id == get_process_id() {
            let mut state = self.shared.lock_state();
            state.is_closed = true;
            while state.running_count > 0 {
                state = self.shared.wait_for_completion(state);
            }
        }
    }
}

type StateGuard<'a, W> = MutexGuard<'a, State<W>>;

impl<W: Workload> Shared<W> {
    fn lock_state(&self) -> StateGuard<'_, W> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Releases the lock until the workload changes or the polls run out. Returns whether it changed.
    fn poll_for_change<'a>(&'a self, state: StateGuard<'a, W>) -> (StateGuard<'a, W>, bool) {
        let initial_count = self.change_count.load(Ordering::Relaxed);
        let has_changed = || self.change_count.load(Ordering::Relaxed) != initial_count;
        drop(state);
        (0..POLL_COUNT).take_while(|_| !has_changed()).for_each(|_| std::thread::yield_now());
        let state = self.lock_state();
        (state, has_changed())
    }

    fn wait_for_completion<'a>(&'a self, state: StateGuard<'a, W>) -> StateGuard<'a, W> {
        assert!(state.running_count > 0, "the workload is incomplete but has no ready or running task");
        assert!(self.process_id == get_process_id(), "the process forked while this context was rendering");
        let (mut state, has_changed) = self.poll_for_change(state);
        if has_changed {
            return state;
        }
        state.is_owner_waiting = true;
        state = self.task_completed.wait(state).unwrap_or_else(PoisonError::into_inner);
        state.is_owner_waiting = false;
        state
    }

    /// Runs `task` with the lock released.
    fn run_task<'a>(self: &'a Arc<Self>, mut state: StateGuard<'a, W>, task: W::Task) -> StateGuard<'a, W> {
        state.running_count += 1;
        self.unlock_and_spawn_helpers(state);
        IS_IN_TASK.set(true);
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| W::run_task(task)));
        IS_IN_TASK.set(false);
        let mut state = self.lock_state();
        state.running_count -= 1;
        self.change_count.fetch_add(1, Ordering::Relaxed);
        match outcome {
            Ok(output) => state.workload.complete_task(output),
            Err(payload) => drop(state.panic_payload.get_or_insert(payload)),
        }
        if state.is_owner_waiting {
            self.task_completed.notify_one();
        }
        state
    }

    fn unlock_and_spawn_helpers(self: &Arc<Self>, mut state: StateGuard<'_, W>) {
        let vacancy_count = state.max_helper_count.saturating_sub(state.helper_count);
        let spawn_count = if vacancy_count == 0 { 0 } else { vacancy_count.min(state.workload.count_ready_tasks()) };
        state.helper_count += spawn_count;
        drop(state);
        for _ in 0..spawn_count {
            let shared = Arc::downgrade(self);
            spawn_on_pool(move || Self::run_helper(&shared));
        }
    }

    fn run_helper(shared: &Weak<Self>) {
        let Some(shared) = shared.upgrade() else { return };
        let mut state = shared.lock_state();
        let mut may_have_tasks = true;
        while may_have_tasks && !state.is_closed {
            (state, may_have_tasks) = match state.workload.take_task() {
                Some(task) => (shared.run_task(state, task), true),
                None if state.workload.expects_tasks() => shared.poll_for_change(state),
                None => (state, false),
            };
        }
        state.helper_count -= 1;
    }
}

/// Applies `job` to every item, and returns the results in order.
///
/// Waking a thread costs tens of microseconds, so the pool takes part only if `use_threads` is true. `job` and the
/// items have been dropped on return.
pub(crate) fn map_parallel<Item: Send + 'static, Output: Send + 'static>(
    use_threads: bool,
    items: impl IntoIterator<Item = Item>,
    job: impl Fn(Item) -> Output + Send + Sync + 'static,
) -> Vec<Output> {
    if !use_threads || get_thread_count() == 1 {
        return items.into_iter().map(job).collect();
    }
    let job: Job<Item, Output> = Arc::new(job);
    let tasks: VecDeque<_> = items.into_iter().enumerate().map(|(index, item)| (index, item, job.clone())).collect();
    let task_count = tasks.len();
    let queue = TaskQueue::new(MapWorkload { tasks: VecDeque::new(), outputs: Vec::with_capacity(task_count) });
    queue.update(|workload| workload.tasks = tasks);
    let mut outputs = queue
        .run_until(|workload| (workload.outputs.len() == task_count).then(|| std::mem::take(&mut workload.outputs)));
    outputs.sort_unstable_by_key(|(index, _)| *index);
    outputs.into_iter().map(|(_, output)| output).collect()
}

type Job<Item, Output> = Arc<dyn Fn(Item) -> Output + Send + Sync>;

struct MapWorkload<Item, Output> {
    tasks: VecDeque<(usize, Item, Job<Item, Output>)>,
    outputs: Vec<(usize, Output)>,
}

impl<Item: Send + 'static, Output: Send + 'static> Workload for MapWorkload<Item, Output> {
    type Task = (usize, Item, Job<Item, Output>);
    type Output = (usize, Output);

    fn count_ready_tasks(&self) -> usize {
        self.tasks.len()
    }

    fn take_task(&mut self) -> Option<Self::Task> {
        self.tasks.pop_front()
    }

    fn run_task((index, item, job): Self::Task) -> Self::Output {
        (index, job(item))
    }

    fn complete_task(&mut self, output: Self::Output) {
        self.outputs.push(output);
    }
}

/// WebAssembly has no processes, and `process::id` panics there.
fn get_process_id() -> u32 {
    if cfg!(unix) { std::process::id() } else { 0 }
}

/// The number of threads that may run tasks, the caller included. It is 1 within a task, and where the pool has no threads: in a child
/// of `fork`, or in a process that cannot start them.
#[cfg(feature = "threads")]
pub(crate) fn get_thread_count() -> usize {
    use std::error::Error;
    use std::sync::OnceLock;

    if IS_IN_TASK.get() {
        return 1;
    }
    if rayon::current_thread_index().is_some() {
        return rayon::current_num_threads();
    }
    /// The process in which the global pool has threads.
    static POOL_PROCESS_ID: OnceLock<Option<u32>> = OnceLock::new();
    let pool_process_id = POOL_PROCESS_ID.get_or_init(|| {
        // Only an error with a source means that threads cannot start. The other means that the pool exists already.
        // On WebAssembly, rayon falls back to the calling thread unless the pool is built explicitly.
        let has_failed = !cfg!(target_family = "wasm")
            && rayon::ThreadPoolBuilder::new().build_global().is_err_and(|error| error.source().is_some());
        (!has_failed).then(get_process_id)
    });
    if *pool_process_id == Some(get_process_id()) { rayon::current_num_threads() } else { 1 }
}

#[cfg(not(feature = "threads"))]
pub(crate) fn get_thread_count() -> usize {
    1
}

fn spawn_on_pool(helper: impl FnOnce() + Send + 'static) {
    #[cfg(feature = "threads")]
    rayon::spawn(helper);
    #[cfg(not(feature = "threads"))]
    helper();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn map_parallel_returns_outputs_in_order_and_releases_the_job() {
        let factor = Arc::new(3);
        let captured_factor = Arc::clone(&factor);
        let outputs = map_parallel(true, 0..1000, move |item| item * *captured_factor);
        assert_eq!(outputs, (0..1000).map(|item| item * 3).collect::<Vec<_>>());
        assert_eq!(Arc::strong_count(&factor), 1);
    }

    #[test]
    #[should_panic(expected = "item 7 failed")]
    fn a_panic_in_a_task_resumes_on_the_caller() {
        map_parallel(true, 0..100, |item| assert!(item != 7, "item {item} failed"));
    }
}
