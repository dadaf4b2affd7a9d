"""All the routes of notices, as one blueprint for each part."""

from turnery.site.notices import api, pages
from turnery.site.notices.mail import pages as mail_pages
from turnery.site.notices.push import pages as push_pages

PAGE_GROUPS = (api, mail_pages, pages, push_pages)
