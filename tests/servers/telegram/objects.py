"""The Bot API's JSON objects."""

import math

ANONYMOUS_ADMIN = {"id": 1087968824, "is_bot": True, "first_name": "Group"}
LINKED_CHANNEL = {"id": 777000, "is_bot": False, "first_name": "Telegram"}
CHANNEL_SENDER = {"id": 136817688, "is_bot": True, "first_name": "Channel"}

ADMIN_RIGHTS = {
    "can_delete_messages": {"delete"},
    "can_restrict_members": {"restrict", "ban"},
    "can_change_info": {"manage"},
    "can_pin_messages": {"pin"},
    "can_manage_topics": {"topics"},
    "can_manage_video_chats": set(),
    "can_promote_members": set(),
    "can_invite_users": set(),
    "can_post_stories": set(),
    "can_edit_stories": set(),
    "can_delete_stories": set(),
}
PERMISSIONS = (
    *("can_send_messages", "can_send_audios", "can_send_documents", "can_send_photos"),
    *("can_send_videos", "can_send_video_notes", "can_send_voice_notes", "can_send_polls"),
    *("can_send_other_messages", "can_add_web_page_previews", "can_change_info"),
    *("can_invite_users", "can_pin_messages", "can_manage_topics", "can_edit_tag"),
    "can_react_to_messages",
)
GIFTS = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription")
CHAT_DETAILS = {
    "accent_color_id": 0,
    "max_reaction_count": 11,
    "accepted_gift_types": dict.fromkeys((*GIFTS, "gifts_from_channels"), False),
}
FILE_NAMES = ("file_id", "file_unique_id", "file_path")
STICKER = {"type": "regular", "is_animated": False, "is_video": False}
PHOTO = [{"file_id": "photo", "file_unique_id": "photo", "width": 90, "height": 90}]


def user(who):
    named = {"id": int(who.id), "is_bot": who.kind == "bot", "first_name": who.name}
    return named | {"username": who.handle} if who.handle else named


def private_chat(who):
    return {"id": int(who.id), "type": "private", "first_name": who.name}


def chat(group):
    kind = "group" if group.basic else "supergroup"
    named = {"id": int(group.id), "type": kind, "title": group.title}
    return named | {"is_forum": True} if len(group.channels) > 1 else named


def details(group):
    linked = {"linked_chat_id": int(group.linked.id)} if group.linked else {}
    must_join = {"join_to_send_messages": True} if group.join_to_comment or not linked else {}
    return chat(group) | linked | must_join | CHAT_DETAILS


def channel_details(who, group):
    public = {"username": who.handle} if who.handle else {}
    return sender(who)["sender_chat"] | public | {"linked_chat_id": int(group.id)} | CHAT_DETAILS


def sender(who):
    if who.kind == "alias":
        channel = {"id": int(who.id), "type": "channel", "title": who.name}
        return {"from": CHANNEL_SENDER, "sender_chat": channel}
    return {"from": user(who)}


def member(who, standing):
    return {"user": user(who)} | _status(standing)


def _status(standing):
    if standing.banned:
        return {"status": "kicked", "until_date": 0}
    if "owner" in standing.rights:
        return {"status": "creator", "is_anonymous": False}
    if standing.rights:
        rights = {name: bool(ours & standing.rights) for name, ours in ADMIN_RIGHTS.items()}
        flags = {"can_be_edited": False, "is_anonymous": False, "can_manage_chat": True}
        return {"status": "administrator"} | flags | rights
    if standing.restricted:
        until = standing.restricted_until
        return dict.fromkeys(PERMISSIONS, False) | {
            "status": "restricted",
            "is_member": standing.present,
            "can_send_messages": not standing.silenced,
            "until_date": 0 if until == math.inf else int(until),
        }
    return {"status": "member" if standing.present else "left"}


def poll(option):
    return {
        "id": "1",
        "question": "ما رأيكم؟",
        "options": [
            {"persistent_id": str(n), "text": text, "voter_count": 0}
            for n, text in enumerate(("نعم", option))
        ],
        "total_voter_count": 0,
        "is_closed": False,
        "is_anonymous": True,
        "type": "regular",
        "allows_multiple_answers": False,
        "allows_revoting": True,
        "members_only": False,
    }


def origin(message, *, hidden=False):
    """Mark a forward, which names its author but neither the chat nor the message."""
    if hidden:
        author = {"type": "hidden_user", "sender_user_name": message.author.name}
    else:
        author = {"type": "user", "sender_user": user(message.author)}
    return {"forward_origin": author | {"date": int(message.time)}}
