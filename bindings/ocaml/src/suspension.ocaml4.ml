let watch ~suspended:_ ~resumed:_ f = f ()
