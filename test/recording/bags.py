"""Reads an MCAP file as other people's tools do: by its index, and with ROS's own deserialiser."""

from collections import defaultdict

from mcap.reader import make_reader
from rclpy.serialization import deserialize_message
from rosidl_runtime_py.utilities import get_message


def read_bag(file):
    """For each topic, its messages with their times in seconds."""
    topics = defaultdict(list)
    with open(file, "rb") as source:
        reader = make_reader(source, validate_crcs=True)
        assert reader.get_header().profile == "ros2"
        assert reader.get_summary().chunk_indexes
        for schema, channel, message in reader.iter_messages():
            assert (schema.encoding, channel.message_encoding) == ("ros2msg", "cdr")
            decoded = deserialize_message(message.data, get_message(schema.name))
            topics[channel.topic].append((message.log_time / 1e9, decoded))
    return dict(topics)


def events(bag, topic="/events"):
    return [line.msg for _, line in bag[topic]]
