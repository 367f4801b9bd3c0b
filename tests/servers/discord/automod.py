"""AutoMod's keyword rules, with their limits."""

from tests.servers.discord.markup import invalid
from tests.servers.discord.objects import PERMISSIONS
from tests.servers.discord.rest import Rest, unknown

MOST_KEYWORD_RULES = 6


class AutoMod(Rest):
    def rules(self, body, guild):
        self._require(self._guild(guild), PERMISSIONS["manage"])
        return self._server.automod_rules[guild]

    def create_rule(self, body, guild):
        rules = self.rules(body, guild)
        if len(rules) >= MOST_KEYWORD_RULES or not {"name", "trigger_type"} <= body.keys():
            raise invalid("rule")
        made = {"id": self._server._new_id("rule"), "creator_id": self._server.bot.id}
        rules.append(_checked(body) | made)
        return rules[-1]

    def edit_rule(self, body, guild, rule):
        found = self._rule(guild, rule)
        found.update(_checked(body))
        return found

    def delete_rule(self, body, guild, rule):
        self.rules(body, guild).remove(self._rule(guild, rule))

    def _rule(self, guild, id_):
        for rule in self.rules({}, guild):
            if rule["id"] == id_:
                return rule
        raise unknown("Auto Moderation Rule", 10066)


def _checked(body):
    keywords = body["trigger_metadata"]["keyword_filter"]
    if not 1 <= len(keywords) <= 1_000 or max(map(len, keywords)) > 60:
        raise invalid("keyword_filter")
    if len(body["exempt_roles"]) > 20 or len(body["exempt_channels"]) > 50:
        raise invalid("exemptions")
    if any(len(action["metadata"]["custom_message"]) > 150 for action in body["actions"]):
        raise invalid("custom_message")
    return body
