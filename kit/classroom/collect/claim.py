"""What a school system's reader says about a file or folder."""

from dataclasses import dataclass

from kit.classroom.collect.tree import Node


@dataclass(eq=False)
class Claim:
    """This node is that student's work. Or it is nobody's, for the reason in `ignored`."""

    node: Node
    name: str = ""
    id: str = ""  # The system's own for this person, if it is the same in every download.
    number: str = ""  # Tells two people of one name apart, within this download only.
    full_name: str = ""  # If `name` is a user name.
    own_name: str = ""  # What the student called the file, if the system renamed it.
    attempt: float = 0  # A later attempt beats an earlier one, whatever its files are called.
    handed_in: float = 0  # Stands in for the file's time, if the system does not keep that.
    note: str = ""  # For the teacher, if the reader is unsure.
    ignored: str = ""
    # Filled in by the search.
    system: str = ""
    place: str = ""
    week: int = 0
