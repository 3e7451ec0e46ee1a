apiVersion: v2
name: storefront
description: A web shop, for the page's examples
version: 2.4.0
