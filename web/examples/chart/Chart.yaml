apiVersion: v2
name: bookshop
description: A small web shop with a nightly report
version: 1.2.0
appVersion: "3.4"
