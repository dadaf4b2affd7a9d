<?xml version="1.0" encoding="utf-8"?>
{% import "help/parts.html" as wiki %}
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ current_language() }}">
  <id>{{ urn("help") }}</id>
  <title>{{ _("Changes to the help") }}</title>
  <updated>{{ instant(changes[0].at if changes else 0) }}</updated>
  <link rel="self" href="{{ root }}{{ url_for('help.history.feed') }}"/>
  <link href="{{ root }}{{ url_for('help.history.recent') }}"/>
  {% for change in changes %}
  {% set page = pages[change.page] %}
  <entry>
    <id>{{ urn("help", change.page, change.language, change.number) }}</id>
    <title>{{ page.title }} ({{ LANGUAGES[change.language] }}): {{ wiki.summary(change) }}</title>
    <updated>{{ instant(change.at) }}</updated>
    <author><name>{{ wiki.author(change, authors) }}</name></author>
    <link href="{{ root }}{{ page.url('history.diff', change.language, new=change.number) }}"/>
    <summary>{{ wiki.summary(change) }}</summary>
  </entry>
  {% endfor %}
</feed>
