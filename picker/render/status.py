"""Whether picker is doing its job, and what to do if not."""

from datetime import datetime, tzinfo

from picker.app.status import Health
from picker.render import format as fmt
from picker.render.notes import sentence_of, sentences_of
from picker.render.terminal import say


def show_status(view: Health, zone: tzinfo | None) -> None:
    def when(instant: datetime) -> str:
        return f"{fmt.day_name(instant.astimezone(zone))}, {fmt.time_of_day(instant, zone)}"

    def ago(instant: datetime | None) -> str:
        return f"{when(instant)} ({fmt.duration(view.now - instant)} ago)" if instant else "never"

    for line in sentences_of(view.problems, zone) or ["All is well."]:
        say(line, "bold" if view.ok else "bold dark_orange")
    due = when(view.next_due) if view.next_due and view.next_due > view.now else "now"
    learned = f"learned through {view.learned_through}" if view.learned_through else "no data yet"
    sent_to = fmt.count(view.destinations, "destination")
    facts = {
        "Last good run": ago(view.last_success),
        "Lineups read": ago(view.slate_read_at),
        "Model": f"{view.model}, {learned}",
        "Next": f"{due}: {sentence_of(view.next_action)}",
        "Messages": f"sent to {sent_to}" if view.destinations else "only printed and logged",
        "State": view.state,
        "Newest backup": view.newest_backup or "none yet",
    }
    for label, fact in facts.items():
        say(f"{label:<14}{fact}", wrap=False)
